"""Every forecast of a walk at one horizon: what a backtest scores."""

from dataclasses import dataclass

from treecast.core.arrays import Floats, Ints


@dataclass(frozen=True)
class Steps:
    """One entry per origin that has a forecast, the last one included."""

    rows: Ints  # consecutive indices into the panel
    realized: Floats  # NaN until known, as are `crps` and `rank`
    naive: Floats
    estimate: Floats
    lower: Floats
    upper: Floats
    crps: Floats
    rank: Floats  # the outcome's cumulative probability
    attachment: Ints  # a column of the panel, or -1

    # These have columns only in a walk with `detail`. A shorter path repeats its last level.
    level_estimate: Floats  # (origins, max_levels)
    level_lower: Floats
    level_upper: Floats
    quantiles: Floats  # (origins, quantiles asked for)
