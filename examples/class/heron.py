"""A made-up student, who handed in the stubs. The score stays blank for the instructor to decide."""


def rbf_kernel(A, B, gamma):
    raise NotImplementedError


def dual_perceptron(X, y, kernel, eta, max_epochs):
    raise NotImplementedError


def svm_dual(X, y, kernel, C, tol, max_iter):
    raise NotImplementedError
