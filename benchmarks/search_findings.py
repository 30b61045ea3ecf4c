"""What the genetic search finds among twenty series, one of which may hide a signal."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from treecast.contract.searches import SearchRequest, SearchResult
from treecast.core.arrays import Dates, Floats
from treecast.core.evaluation.bootstrap import correlation
from treecast.core.signals.history import History
from treecast.core.simulation.noise import clustered
from treecast.core.simulation.world import DAILY_VOLATILITY, LAST_DATE
from treecast.services.searches.running import search_histories
from treecast.terms import Kind

SERIES = [f"s{number:02}" for number in range(20)]
TRANSFORMS: dict[str, Callable[[pd.Series], pd.Series]] = {
    "change over 12 rows": lambda series: series.diff(12),
    "mean of 15 rows": lambda series: series.rolling(15).mean(),
    "fall over 5 rows": lambda series: -series.diff(5),
    "value 6 rows ago": lambda series: series.shift(6),
    "change over 10 rows, 10 rows ago": lambda series: series.diff(10).shift(10),
}


@dataclass(frozen=True)
class Haystack:
    dates: Dates
    returns: Floats
    values: Floats  # a column for each of SERIES
    source: str  # the series that hides the signal
    truth: Floats

    @property
    def histories(self) -> dict[str, History]:
        columns = zip(SERIES, self.values.T, strict=True)
        indicators = {name: history(name, self.dates, values) for name, values in columns}
        return indicators | {"target": history("target", self.dates, self.returns, "return")}

    def knowing_ic(self, result: SearchResult) -> float:
        """The IC, on the held-out rows, of one who knows the transform."""
        cut = int(np.searchsorted(self.dates, np.datetime64(result.holdout_from)))
        return correlation(self.truth[cut:-1], self.returns[cut + 1 :]) or 0.0


def haystack(
    seed: int, transform: str, ic: float = 0.18, rows: int = 4000, persistence: float = 0.8
) -> Haystack:
    """AR(1) series, and returns with clustered volatility that follow a transform of one."""
    random = np.random.default_rng(seed)
    values = lfilter([1], [1, -persistence], random.standard_normal((rows, len(SERIES))), axis=0)
    source = int(random.integers(len(SERIES)))
    hidden = TRANSFORMS[transform](pd.Series(values[:, source]))
    truth = ic * (hidden / hidden.std()).fillna(0).to_numpy()
    noise = np.sqrt(1 - ic**2) * clustered(random.standard_normal(rows))
    returns = DAILY_VOLATILITY * (np.r_[0, truth[:-1]] + noise)
    dates = np.busday_offset(LAST_DATE, np.arange(1 - rows, 1))
    return Haystack(dates, returns, values, SERIES[source], truth)


def history(name: str, dates: Dates, values: Floats, kind: Kind = "indicator") -> History:
    """A daily series whose values were known on their own dates."""
    return History(name, kind, "daily", "decimal", 0, dates, dates.astype("datetime64[us]"), values)


def search_in(histories: Mapping[str, History], **options: object) -> SearchResult:
    """A search for `target` among the other series, with the defaults but for `options`."""
    series = sorted(histories.keys() - {"target"})
    request = {"target": "target", "series": series, "as_of": datetime.now(UTC), **options}
    return search_histories(histories, SearchRequest.model_validate(request), lambda _: None)
