"""A dual perceptron that takes its data in the constructor, and has no budget."""

import numpy as np


class DualPerceptron:
    def __init__(self, samples, labels, step=1):
        self.samples, self.labels, self.step = np.array(samples), np.array(labels), step
        self.gram = self.samples @ self.samples.T
        self.a, self.b = np.zeros(len(labels)), 0

    def first_mistake(self):
        margins = self.labels * (self.gram @ (self.a * self.labels) + self.b)
        return next((i for i, margin in enumerate(margins) if margin <= 0), None)

    def train(self):
        while (i := self.first_mistake()) is not None:
            self.a[i] += self.step
            self.b += self.step * self.labels[i]
        self.w = (self.a * self.labels) @ self.samples

    def predict(self, x):
        return 1 if np.dot(self.w, x) + self.b > 0 else -1
