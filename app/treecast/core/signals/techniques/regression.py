"""The linear algebra that the techniques share."""

import numpy as np

from treecast.core.arrays import Floats

# In rows at zero. It settles duplicate inputs, and more inputs than rows.
PRIOR_ROWS = 10.0


def lagged(columns: Floats, lags: int) -> Floats:
    """Each row beside the `lags − 1` rows before it; zeros stand in before the first."""
    rows, width = columns.shape
    table = np.zeros((rows, lags * width))
    for lag in range(min(lags, rows)):
        table[lag:, lag * width : (lag + 1) * width] = columns[: rows - lag]
    return table


def regress_next(predictors: Floats, outcomes: Floats) -> Floats:
    """Ridge weights (predictors × outcomes) that forecast each row from the one before."""
    from sklearn.linear_model import ridge_regression

    weights: Floats = ridge_regression(predictors[:-1], outcomes[1:], PRIOR_ROWS, solver="cholesky")
    return weights.reshape(outcomes.shape[1], -1).T


def weigh(predictors: Floats, weights: Floats) -> Floats:
    """`predictors @ weights`, but summed in a fixed order.

    BLAS rounds a row differently as rows are added, which would change past forecasts.
    """
    total = np.zeros((len(predictors), weights.shape[1]))
    for column, weight in zip(predictors.T, weights, strict=True):
        total += column[:, None] * weight
    return total
