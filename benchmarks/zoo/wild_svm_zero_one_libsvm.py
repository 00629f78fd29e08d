"""A linear class on 0/1 labels that lets scikit-learn do the solving, and keeps only w and b."""

import numpy as np
from sklearn import svm


class MaxMarginClassifier:
    def __init__(self, c=1.0):
        self.c = c

    def train(self, inputs, targets):
        solver = svm.SVC(C=min(self.c, 1e6), kernel="linear", tol=1e-6).fit(inputs, 2 * targets - 1)
        self.weights, self.bias = solver.coef_[0], solver.intercept_[0]

    def predict(self, inputs):
        return (np.dot(inputs, self.weights) + self.bias > 0).astype(int)
