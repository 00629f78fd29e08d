"""A sorted sweep that keeps only the curve's corners, and the AUC by counting pairs."""

import numpy as np


def roc_curve(y, scores):
    order = np.argsort(-scores)
    last = np.append(np.diff(scores[order]) != 0, True)
    tp = np.append(0, np.cumsum(y[order] > 0)[last])
    fp = np.append(0, np.cumsum(y[order] < 0)[last])
    dx, dy = np.diff(fp), np.diff(tp)
    corner = np.concatenate([[True], dx[1:] * dy[:-1] != dx[:-1] * dy[1:], [True]])
    return (fp[corner] / fp[-1]).tolist(), (tp[corner] / tp[-1]).tolist()


def roc_auc(y, scores):
    wins = pairs = 0
    for positive in scores[y > 0]:
        for negative in scores[y < 0]:
            pairs += 1
            if positive > negative:
                wins += 1
            elif positive == negative:
                wins += 0.5
    return wins / pairs


def equal_error_rate(y, scores):
    fpr, tpr = roc_curve(y, scores)
    return float(np.interp(1, np.add(fpr, tpr), fpr))
