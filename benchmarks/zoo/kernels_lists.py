"""Kernels and scores as lists of lists, without numpy."""

from math import dist, exp, fsum, tanh


def linear_kernel(A, B):
    return [[fsum(p * q for p, q in zip(a, b, strict=True)) for b in B] for a in A]


def polynomial_kernel(A, B, degree, coef0):
    return [[(entry + coef0) ** degree for entry in row] for row in linear_kernel(A, B)]


def rbf_kernel(A, B, gamma):
    return [[exp(-gamma * dist(a, b) ** 2) for b in B] for a in A]


def sigmoid_kernel(A, B, gamma, coef0):
    return [[tanh(gamma * entry + coef0) for entry in row] for row in linear_kernel(A, B)]


def gram_matrix(X, kernel):
    return [[float(kernel(a, b)) for b in X] for a in X]


def decision_function(X, y, alpha, b, kernel, X_new):
    return [fsum(a * t * kernel(x, z) for x, t, a in zip(X, y, alpha, strict=True)) + b for z in X_new]
