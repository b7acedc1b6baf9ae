"""The `play` chapter: AlphaGo's pipeline for chess, and a convolutional DeepChess."""
