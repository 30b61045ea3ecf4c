"""What a forecaster's skill does to risk. It does not depend on the forecast itself."""

import numpy as np

from treecast.core.alphas.rule import Number
from treecast.core.arrays import Floats


def posterior_volatility(volatilities: Number, ics: Number) -> Number:
    """σ · √(1 − IC²) (Grinold and Kahn, equation 10.30)."""
    left: Number = (1 - ics**2) ** 0.5
    return volatilities * left


def posterior_correlation(correlation: Floats, ics: Floats) -> Floats:
    """The correlation of what is left of the returns, once each has its own alpha taken out.

    The assets' forecasts are taken to be correlated as their returns are, and one asset's
    forecast to be correlated ρ · IC with another's return (the chapter's footnote 5). Equal ICs
    then change nothing. An asset with an IC of 1 has nothing left, and its entries are NaN.
    """
    left = np.where(ics < 1, 1 - ics**2, np.nan)
    kept = (np.add.outer(left, left) - 1 + np.outer(ics, ics)) / np.sqrt(np.outer(left, left))
    posterior: Floats = np.clip(correlation * kept, -1, 1)
    np.fill_diagonal(posterior, left / left)
    return posterior
