"""The template's svm_dual in terms of the C solver. From this folder:

cc -O2 -shared -fPIC smo.c -o libsmo.so -lm
verifier check . --adapter adapter.py
"""

import submission


def svm_dual(X, y, kernel, C, tol, max_iter):
    coef, rho = submission.solve(kernel(X, X), y, C, tol)
    return coef * y, -rho
