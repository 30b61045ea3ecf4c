"""Checks on covariance and correlation matrices, and inverses that allow for duplicates."""

from collections.abc import Sequence

import numpy as np

from treecast.core.arrays import Bools, Floats
from treecast.errors import InvalidInput

# In a correlation matrix, anything smaller is rounding.
ROUNDING = 1e-9
# By how much, relative to their size, duplicates may differ.
_DISAGREEMENT = 1e-6


def shaped(field: str, rows: Sequence[Sequence[float]], shape: tuple[int, int], of: str) -> Floats:
    if len(rows) != shape[0] or any(len(row) != shape[1] for row in rows):
        raise InvalidInput.of(field, f"its shape must be {shape[0]} by {shape[1]}: {of}")
    return np.array(rows, dtype=np.float64)


def checked_correlation(field: str, matrix: Floats) -> Floats:
    if np.abs(np.diag(matrix) - 1).max() > ROUNDING:
        raise InvalidInput.of(field, "a correlation matrix has ones on its diagonal")
    return split_covariance(field, matrix)[1]


def split_covariance(field: str, matrix: Floats) -> tuple[Floats, Floats]:
    """The deviations and the correlations. What never varies has a deviation of 1 and zeros."""
    variances = np.diag(matrix)
    if (variances < 0).any():
        raise InvalidInput.of(field, "it is not positive semi-definite: a variance is negative")
    deviations = np.sqrt(np.where(variances > 0, variances, 1))
    with np.errstate(over="ignore"):
        correlation = matrix / deviations / deviations[:, None]
    if np.abs(correlation).max() > 1 + ROUNDING or matrix[variances == 0].any():
        raise InvalidInput.of(
            field, "it is not positive semi-definite: it holds a correlation outside -1 to 1"
        )
    if np.abs(correlation - correlation.T).max() > ROUNDING:
        raise InvalidInput.of(field, "it is not symmetric")
    correlation = (correlation + correlation.T) / 2
    if not is_semi_definite(correlation):
        raise InvalidInput.of(
            field, "it is not positive semi-definite, so no joint distribution has it"
        )
    return deviations, correlation


def is_semi_definite(correlation: Floats) -> bool:
    return bool(np.linalg.eigvalsh(correlation)[0] >= -ROUNDING)


def pseudo_inverse(correlations: Floats) -> Floats:
    """Of one matrix or a stack. It shares a weight evenly among duplicates."""
    values, vectors = np.linalg.eigh(correlations)
    reciprocals = np.where(values > ROUNDING, 1 / np.maximum(values, ROUNDING), 0)
    inverse: Floats = (vectors * reciprocals[..., None, :]) @ vectors.mT
    return inverse


def contradicts(correlations: Floats, inverses: Floats, vectors: Floats) -> Bools:
    """Whether each vector differs between entries that its matrix says are duplicates."""
    possible = np.matvec(correlations, np.matvec(inverses, vectors))
    size = np.abs(vectors).max(axis=-1) + ROUNDING
    differs: Bools = np.abs(possible - vectors).max(axis=-1) > _DISAGREEMENT * size
    return differs
