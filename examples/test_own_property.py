"""A property of one's own, from the public strategies and residuals. Run it with `pytest`."""

import numpy as np
from hypothesis import given, settings
from sklearn.svm import SVC

from checks import strategies
from reference import residuals


@settings(max_examples=50, deadline=None, derandomize=True)
@given(strategies.labelled(), strategies.mercer_kernels)
def test_a_sample_weight_scales_that_rows_c(data, kernel):
    X, y = data
    K, weights = kernel(X, X), np.linspace(0.5, 2, len(y))
    model = SVC(kernel="precomputed", C=0.1, tol=1e-8).fit(K, y, sample_weight=weights)
    alpha = np.zeros(len(y))
    alpha[model.support_] = np.abs(model.dual_coef_[0])

    C, scores = 0.1 * weights, K @ (alpha * y)
    assert residuals.box_residuals(alpha, C).max() < 1e-9
    assert residuals.equality_residual(y, alpha) < 1e-9
    assert residuals.duality_gap(y, alpha, model.intercept_[0], scores, C) < 1e-4
