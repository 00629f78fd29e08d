"""One ROC point for each distinct threshold, trapezoids, and an interpolated crossing."""

import numpy as np


def roc_curve(y, scores):
    fpr, tpr = [0.0], [0.0]
    for threshold in sorted(set(scores), reverse=True):
        accepted = scores >= threshold
        fpr.append(np.sum(accepted & (y == -1)) / np.sum(y == -1))
        tpr.append(np.sum(accepted & (y == 1)) / np.sum(y == 1))
    return np.array(fpr), np.array(tpr)


def roc_auc(y, scores):
    fpr, tpr = roc_curve(y, scores)
    return np.sum(np.diff(fpr) * (tpr[1:] + tpr[:-1]) / 2)


def equal_error_rate(y, scores):
    fpr, tpr = roc_curve(y, scores)
    gap = fpr - (1 - tpr)
    k = np.argmax(gap >= 0)
    share = -gap[k - 1] / (gap[k] - gap[k - 1])
    return fpr[k - 1] + share * (fpr[k] - fpr[k - 1])
