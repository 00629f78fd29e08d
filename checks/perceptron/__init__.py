"""The perceptron: its problems, the legal sequences of mistakes, the claims, and the known slips."""
