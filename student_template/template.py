"""Perceptrons and support vector machines.

Replace each `raise NotImplementedError` with your code. Keep the names and the arguments, and add any helpers
you like.

Rows are samples: X is an n x d float64 array, and y holds n labels, each +1 or -1 unless stated otherwise.
Leave the arrays that you are given unchanged, and keep no state from one call to the next.

`kernel(A, B)` gives the len(A) x len(B) matrix of kernel values. Given 1-D rows it gives a vector or a number,
as `A @ B.T` would. A model (alpha, b), with alpha >= 0, gives a point x the score

    f(x) = sum_j alpha_j y_j K(x_j, x) + b
"""

from collections.abc import Callable

import numpy as np


def linear_kernel(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Return the len(A) x len(B) matrix of a . b, for each row a of A and each row b of B.

    A and B are 2-D, and may differ in their number of rows.
    """
    raise NotImplementedError


def polynomial_kernel(A: np.ndarray, B: np.ndarray, degree: int, coef0: float) -> np.ndarray:
    """Return the len(A) x len(B) matrix of (a . b + coef0) ^ degree, for each row a of A and each row b of B.

    A and B are 2-D, and may differ in their number of rows.
    """
    raise NotImplementedError


def rbf_kernel(A: np.ndarray, B: np.ndarray, gamma: float) -> np.ndarray:
    """Return the len(A) x len(B) matrix of exp(-gamma |a - b|^2), for each row a of A and each row b of B.

    A and B are 2-D, and may differ in their number of rows.
    """
    raise NotImplementedError


def sigmoid_kernel(A: np.ndarray, B: np.ndarray, gamma: float, coef0: float) -> np.ndarray:
    """Return the len(A) x len(B) matrix of tanh(gamma a . b + coef0), for each row a of A and each row b of B.

    A and B are 2-D, and may differ in their number of rows.
    """
    raise NotImplementedError


def custom_kernel(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Return the len(A) x len(B) matrix of k(a, b), for a Mercer kernel k of your own choice.

    A and B are 2-D, with any number of columns. Each value depends on its two rows alone.
    On points with entries above 0 and at most 4, k must not be constant, and custom_kernel(X, X) must be
    symmetric and positive semidefinite. What it does on other points is not graded.
    """
    raise NotImplementedError


def gram_matrix(X: np.ndarray, kernel: Callable) -> np.ndarray:
    """Return the n x n matrix whose entry (i, j) is the kernel's value on rows i and j of X."""
    raise NotImplementedError


def quadratic_features(X: np.ndarray) -> np.ndarray:
    """Return Phi, one row of features for each row of X, such that Phi @ Phi.T equals (X @ X.T + 1) ** 2.

    X has any number of columns. A row's features depend on that row alone, and may come in any fixed order.
    """
    raise NotImplementedError


def random_fourier_features(X: np.ndarray, gamma: float, n_features: int, seed: int) -> np.ndarray:
    """Return Phi, of shape n x n_features, such that entry (a, b) of Phi @ Phi.T is close to exp(-gamma |a - b|^2).

    n_features is even, and with 20,000 of them no entry may be off by more than about 0.05.
    Draw your random numbers from `seed`: the same seed gives the same map for any X with as many columns,
    so that new points can be mapped later.
    """
    raise NotImplementedError


def primal_perceptron(X: np.ndarray, y: np.ndarray, eta: float, max_epochs: int) -> tuple[np.ndarray, float]:
    """Train a perceptron with learning rate eta. Return (w, b), which give a point x the score w . x + b.

    Start from w = 0 and b = 0, and update on mistakes only. A mistake on row i steps b by eta * y[i].
    Unless your course says otherwise, visit the rows in any order, and let a score of exactly 0 either be a
    mistake or always predict the same class.

    Stop when no row is a mistake or when max_epochs is spent, and return the current state either way: the data
    need not be separable. Until they are separated, max_epochs buys at least max_epochs updates and at most
    n * max_epochs.
    """
    raise NotImplementedError


def dual_perceptron(
    X: np.ndarray, y: np.ndarray, kernel: Callable, eta: float, max_epochs: int
) -> tuple[np.ndarray, float]:
    """Train a kernel perceptron. Return (alpha, b), where alpha[i] is eta times the number of mistakes on row i.

    Start from alpha = 0 and b = 0, and update on mistakes only. A mistake on row i steps b by eta * y[i].
    Unless your course says otherwise, visit the rows in any order, and let a score of exactly 0 either be a
    mistake or always predict the same class.

    Stop when no row is a mistake or when max_epochs is spent, and return the current state either way: the data
    need not be separable. Until they are separated, max_epochs buys at least max_epochs updates and at most
    n * max_epochs.
    """
    raise NotImplementedError


def budget_perceptron(
    X: np.ndarray, y: np.ndarray, kernel: Callable, eta: float, max_epochs: int, budget: int
) -> tuple[np.ndarray, float]:
    """Train a kernel perceptron that keeps at most `budget` support vectors. Return (alpha, b).

    alpha has n entries, none negative, and at most `budget` of them are not zero. Until one more would be
    needed, this is an ordinary dual perceptron: it starts from zero, alpha[i] is eta times the number of
    mistakes on row i, and each of them steps b by eta * y[i]. From then on, make room by any rule you like.
    A vector that you drop may take its share of b along, or leave it.

    Stop when no row is a mistake or after max_epochs passes, and return the current state either way.
    """
    raise NotImplementedError


def smo_step(K: np.ndarray, y: np.ndarray, alpha: np.ndarray, i: int, j: int, C: float) -> np.ndarray:
    """Return a new alpha: the feasible one with the highest dual objective that differs only in entries i and j.

    K is the n x n Gram matrix. The given alpha is feasible (0 <= alpha <= C and sum(alpha * y) = 0), i != j,
    and C is finite. The pair may have no room to move, and the objective may have zero curvature along it.
    Where several answers are equally good, any of them is right.
    """
    raise NotImplementedError


def svm_dual(
    X: np.ndarray, y: np.ndarray, kernel: Callable, C: float, tol: float, max_iter: int
) -> tuple[np.ndarray, float]:
    """Solve the dual of the soft-margin SVM. Return (alpha, b), with one alpha for each row of X.

    alpha maximises the dual objective subject to 0 <= alpha <= C and sum(alpha * y) = 0, and together with b it
    meets the KKT conditions to within tol. Where several answers are optimal, any of them is right.
    max_iter is a budget in your solver's own unit, such as passes or steps; a solver that needs none may ignore it.

    C = inf is the hard margin, and comes with separable data only. There may be as few as two rows, rows may
    coincide, and the optimum may have no alpha strictly between 0 and C.
    """
    raise NotImplementedError


def svm_primal(X: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    """Solve the linear soft-margin SVM. Return (w, b), which give a point x the score w . x + b.

    They minimise |w|^2 / 2 + C sum(xi), where xi[i] >= 0 is the amount by which y[i] times the score of row i
    falls short of 1. C = inf is the hard margin, and comes with separable data only.
    """
    raise NotImplementedError


def decision_function(
    X: np.ndarray, y: np.ndarray, alpha: np.ndarray, b: float, kernel: Callable, X_new: np.ndarray
) -> np.ndarray:
    """Return a 1-D array with the score f(x), not its sign, of each row x of X_new.

    (alpha, b) is a model that was trained on X and y. X_new may have any number of rows.
    """
    raise NotImplementedError


def lagrangian(
    w: np.ndarray, b: float, xi: np.ndarray, alpha: np.ndarray, beta: np.ndarray, X: np.ndarray, y: np.ndarray, C: float
) -> float:
    """Return the Lagrangian of the soft-margin SVM, at any values of its arguments.

    The problem is to minimise |w|^2 / 2 + C sum(xi), subject to y_i (w . x_i + b) >= 1 - xi_i, with multiplier
    alpha_i, and to xi_i >= 0, with multiplier beta_i. Choose the signs so that the multipliers are >= 0.
    Use plain arithmetic (+, -, *, /, **, @ and sum), so that it also runs on arrays of symbols.
    """
    raise NotImplementedError


def dual_objective(alpha: np.ndarray, y: np.ndarray, K: np.ndarray) -> float:
    """Return the objective that the SVM's dual maximises, at any alpha. K is the n x n Gram matrix.

    Use plain arithmetic (+, -, *, /, **, @ and sum), so that it also runs on arrays of symbols.
    """
    raise NotImplementedError


def roc_curve(y: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return (fpr, tpr): the false and true positive rates as the threshold falls, from (0, 0) to (1, 1).

    A higher score means +1, and y holds both classes. Tied scores move the curve in one step.
    Points that lie on the straight line between their neighbours may be left out.
    """
    raise NotImplementedError


def roc_auc(y: np.ndarray, scores: np.ndarray) -> float:
    """Return the area under the ROC curve, with its points joined by straight lines.

    A higher score means +1, and y holds both classes. Tied scores move the curve in one step.
    """
    raise NotImplementedError


def equal_error_rate(y: np.ndarray, scores: np.ndarray) -> float:
    """Return the false positive rate where it equals the false negative rate on the ROC curve.

    The curve's points are joined by straight lines, and the answer may lie between two of them.
    A higher score means +1, and y holds both classes. Tied scores move the curve in one step.
    """
    raise NotImplementedError


def one_vs_rest(train: Callable, X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """Return a label for each row of X_new, from one classifier per class, trained against all other classes.

    The labels in y are any integers. `train(rows, signs)` takes a 2-D array and a +1 or -1 for each row. It
    returns a function from a 2-D array to one score per row, where a higher score means +1.
    Train no classifier twice. The class with the highest score wins; break ties in any way.
    """
    raise NotImplementedError


def one_vs_one(train: Callable, X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """Return a label for each row of X_new, from one classifier per pair of classes, trained on those two alone.

    The labels in y are any integers. `train(rows, signs)` takes a 2-D array and a +1 or -1 for each row. It
    returns a function from a 2-D array to one score per row, where a positive score is a vote for +1.
    Train no classifier twice. The class with the most votes wins; break ties in any way.
    """
    raise NotImplementedError
