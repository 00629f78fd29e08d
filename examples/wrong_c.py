"""An SVC that trains with ten times the C that it is given. `verifier check examples/wrong_c.py` fails."""

from sklearn.svm import SVC


class StrictSVC(SVC):
    def fit(self, X, y, sample_weight=None):
        given, self.C = self.C, 10 * self.C
        try:
            return super().fit(X, y, sample_weight)
        finally:
            self.C = given
