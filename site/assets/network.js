// The forward pass of an autoencoder, from the steps of analysis/browser_export.py.
// Values are flat, in the order (ranks, files, features).
class Network {
  static ACTIVATIONS = {
    linear: (x) => x,
    relu: (x) => Math.max(x, 0),
    sigmoid: (x) => 1 / (1 + Math.exp(-x)),
    tanh: Math.tanh,
  };

  constructor(steps) {
    const unpack = (text) => {
      const binary = atob(text);
      const bytes = new Uint8Array(binary.length);
      for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
      return new Float32Array(bytes.buffer);
    };
    this.steps = steps.map((step) => (step.kernel ? { ...step, kernel: unpack(step.kernel), bias: unpack(step.bias) } : step));
  }

  // Each step's output by its name. `silenced` lists features of `layer` to set to zero.
  // If it is null, the pass ends at that layer.
  run(board, layer, silenced = []) {
    let values = new Float32Array(768);
    let shape = [8, 8, 12];
    board.forEach((symbol, square) => {
      if (symbol !== ".") values[12 * square + Boards.PIECES.indexOf(symbol)] = 1;
    });
    const outputs = {};
    for (const step of this.steps) {
      if (step.kernel) values = Network.convolve(values, shape, step);
      if (step.activation) values = values.map(Network.ACTIVATIONS[step.activation]);
      if (step.kind === "ReLU") values = values.map((x) => (x > step.threshold ? x : 0));
      if (step.kind === "Softmax") values = Network.softmax(values, step.shape[2]);
      shape = step.shape;
      outputs[step.name] = values;
      if (step.name === layer && !silenced) break;
      if (step.name === layer) values = values.map((x, at) => (silenced.includes(at % shape[2]) ? 0 : x));
    }
    return outputs;
  }

  // A dense layer is a 1x1 convolution. A transposed one sends each input the other way.
  static convolve(values, [height, width], { kind, size: [ranks, files, inputs, features], shape, kernel, bias }) {
    const result = new Float32Array(shape[0] * shape[1] * features).map((_, at) => bias[at % features]);
    const way = kind === "Conv2DTranspose" ? 1 : -1;
    for (let place = 0; place < height * width; place++) {
      for (let tap = 0; tap < ranks * files; tap++) {
        const rank = Math.floor(place / width) + way * Math.floor(tap / files);
        const file = (place % width) + way * (tap % files);
        if (rank < 0 || file < 0 || rank >= shape[0] || file >= shape[1]) continue;
        const target = (rank * shape[1] + file) * features;
        for (let input = 0; input < inputs; input++) {
          const value = values[place * inputs + input];
          const row = (tap * inputs + input) * features;
          if (value) for (let n = 0; n < features; n++) result[target + n] += value * kernel[row + n];
        }
      }
    }
    return result;
  }

  static softmax(values, size) {
    const result = new Float32Array(values.length);
    for (let first = 0; first < values.length; first += size) {
      const group = values.subarray(first, first + size);
      const highest = Math.max(...group);
      const odds = group.map((x) => Math.exp(x - highest));
      const total = odds.reduce((sum, x) => sum + x);
      result.set(odds.map((x) => x / total), first);
    }
    return result;
  }
}
