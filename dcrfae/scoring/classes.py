"""Induced classes against gold tags, in percent. Both are arrays with an entry a word."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def many_to_one(gold: ArrayLike, classes: ArrayLike) -> float:
    """Accuracy, once each class stands for its commonest gold tag."""
    return float(100 * _joint(gold, classes).max(0).sum())


def v_measure(gold: ArrayLike, classes: ArrayLike) -> float:
    """Return the harmonic mean of homogeneity and completeness (Rosenberg and Hirschberg 2007)."""
    joint = _joint(gold, classes)
    apart = _entropy(joint.sum(0)) + _entropy(joint.sum(1))
    return 200 * (1 - _entropy(joint) / apart) if joint.size > 1 else 100.0


def _joint(gold: ArrayLike, classes: ArrayLike) -> NDArray[np.float64]:
    rows, columns = (np.unique(labels, return_inverse=True)[1] for labels in (gold, classes))
    joint = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(joint, (rows, columns), 1 / len(rows))
    return joint


def _entropy(probabilities: NDArray[np.float64]) -> float:
    positive = probabilities[probabilities > 0]
    return float(-positive @ np.log(positive))
