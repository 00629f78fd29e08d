"""scikit-learn's SVC in the template's shape. `verifier check examples/sklearn_svc.py` passes."""

import numpy as np
from sklearn.svm import SVC


def svm_dual(X, y, kernel, C, tol, max_iter):
    model = SVC(kernel="precomputed", C=C, tol=tol).fit(kernel(X, X), y)
    alpha = np.zeros(len(y))
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    return alpha, model.intercept_[0]
