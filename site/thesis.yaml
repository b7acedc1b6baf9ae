# Figures from Marten Precht, "Visualizing chess position representations learned using
# convolutional autoencoders", bachelor's thesis, TU Darmstadt, 2017. Each run is
# [share of exact boards, discrete MSE], on validation positions.
positions: 3000000
threshold: 0.0003

activations: # Table 1, with dropout 0.025
  relu_sigmoid: [[0.986, 0.015]]
  sigmoid_sigmoid: [[0.985, 0.018]]
  sigmoid_relu: [[0.982, 0.023]]
  relu_relu: [[0.095, 7.678]]

layouts: # Table 2, with dropout 0.05. It lists some layouts more than once.
  3x3-60|3x3-140|2x2-225|relu_sigmoid: [[0.981, 0.023], [0.963, 0.048], [0.15, 2.439]]
  3x3-60|3x3-100|2x2-180|relu_sigmoid: [[0.974, 0.032], [0.968, 0.042]]
  3x3-60|3x3-140|1x1-140|2x2-225|relu_sigmoid: [[0.972, 0.035]]
  3x3-70|3x3-100|2x2-180|relu_sigmoid: [[0.972, 0.036], [0.961, 0.049]]
  3x3-70|3x3-140|2x2-225|relu_sigmoid: [[0.97, 0.039]]
  3x3-60|3x3-120|2x2-180|relu_sigmoid: [[0.968, 0.039]]
  3x3-60|3x3-100|relu_sigmoid: [[0.963, 0.045]]
  3x3-60|2x2-100|2x2-150|2x2-200|relu_sigmoid: [[0.964, 0.046]]
  3x3-60|3x3-80|relu_sigmoid: [[0.964, 0.046]]
  3x3-60|2x2-140|2x2-140|2x2-225|relu_sigmoid: [[0.962, 0.047]]
  3x3-21|3x3-46|relu_sigmoid: [[0.956, 0.054], [0.955, 0.058], [0.921, 0.095]]
  3x3-60|2x2-100|relu_sigmoid: [[0.954, 0.058]]
  3x3-60|2x2-100|2x2-150|relu_sigmoid: [[0.955, 0.059]]
  3x3-60|2x2-120|2x2-180|2x2-240|relu_sigmoid: [[0.949, 0.065]]
  3x3-60|3x3-120|2x2-180|2x2-240|relu_sigmoid: [[0.823, 0.299]]
  3x3-60|3x3-100|2x2-140|relu_sigmoid: [[0.234, 1.928]]
  3x3-21|3x3-46|500|relu_sigmoid: [[0.262, 4.16]]
  3x3-21|3x3-46|250|relu_sigmoid: [[0.176, 5.287]]
