"""The basic forecasting formula, for any covariances."""

from dataclasses import dataclass

import numpy as np

from treecast.core.alphas.matrices import (
    contradicts,
    is_semi_definite,
    pseudo_inverse,
    split_covariance,
)
from treecast.core.arrays import Floats
from treecast.errors import InvalidInput


@dataclass(frozen=True)
class Refined:
    alphas: Floats  # (n,)
    weights: Floats  # (n, k)
    posterior_covariance: Floats | None  # (n, n)


@np.errstate(over="ignore", invalid="ignore")
def refine(
    surprises: Floats,
    forecast_covariance: Floats,
    cross_covariance: Floats,
    return_covariance: Floats | None = None,
) -> Refined:
    """alpha = Cov(r, g) · Var(g)⁻¹ · (g − E g), and Var(r | g), for `n` assets and `k` forecasts.

    `surprises` is g − E g. The work is done on correlations, so a forecast's unit cannot matter.
    """
    deviations, correlation = split_covariance("forecast_covariance", forecast_covariance)
    inverse = pseudo_inverse(correlation)
    scores, loadings = surprises / deviations, cross_covariance / deviations
    if contradicts(correlation, inverse, loadings).any():
        raise InvalidInput.of(
            "cross_covariance",
            "no joint distribution has it: forecasts that duplicate each other must covary alike "
            "with a return, and one with no variance not at all",
        )
    if contradicts(correlation, inverse, scores):
        raise InvalidInput.of(
            "forecasts",
            "they contradict `forecast_covariance`: forecasts that duplicate each other must "
            "agree, and one with no variance must equal its expected value",
        )
    per_score = loadings @ inverse
    alphas, weights = per_score @ scores, per_score / deviations
    if not (np.isfinite(alphas).all() and np.isfinite(weights).all()):
        raise InvalidInput.of("forecast_covariance", "its variances are too small to divide by")
    if return_covariance is None:
        return Refined(alphas, weights, None)
    return Refined(alphas, weights, _posterior(return_covariance, per_score @ loadings.T))


def _posterior(prior: Floats, explained: Floats) -> Floats:
    volatilities, _ = split_covariance("return_covariance", prior)
    posterior = prior - explained
    posterior = (posterior + posterior.T) / 2
    scaled = posterior / volatilities / volatilities[:, None]
    if not (np.isfinite(scaled).all() and is_semi_definite(scaled)):
        raise InvalidInput.of(
            "cross_covariance",
            "with `return_covariance` it is not positive semi-definite: the forecasts would "
            "explain more variance than the returns have, which is an IC above 1",
        )
    np.fill_diagonal(posterior, np.maximum(np.diag(posterior), 0))
    return posterior
