"""scikit-learn's Perceptron in the template's shape. `verifier check examples/sklearn_perceptron.py` passes."""

from sklearn.linear_model import Perceptron


def primal_perceptron(X, y, eta, max_epochs):
    # With its default tol it stops once the loss levels off, which can be before the data are separated.
    model = Perceptron(eta0=eta, max_iter=max_epochs, tol=None).fit(X, y)
    return model.coef_[0], model.intercept_[0]
