"""Both problems stated in cvxpy and solved by an interior-point method; b is a multiplier."""

import cvxpy as cp
import numpy as np


def svm_dual(X, y, kernel, C, tol, max_iter):
    alpha = cp.Variable(len(y))
    Q = cp.psd_wrap(np.outer(y, y) * kernel(X, X))
    balance = y @ alpha == 0
    box = [alpha >= 0] if np.isinf(C) else [alpha >= 0, alpha <= C]
    cp.Problem(cp.Minimize(cp.quad_form(alpha, Q) / 2 - cp.sum(alpha)), [balance, *box]).solve(cp.CLARABEL)
    return alpha.value, balance.dual_value


def svm_primal(X, y, C):
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    margins = cp.multiply(y, X @ w + b)
    if np.isinf(C):
        problem = cp.Problem(cp.Minimize(cp.sum_squares(w) / 2), [margins >= 1])
    else:
        problem = cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(cp.pos(1 - margins))))
    problem.solve(cp.CLARABEL)
    return w.value, b.value
