"""What a backtest is to measure."""

import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from treecast.terms import Baseline


@dataclass(frozen=True)
class Plan:
    horizons: Sequence[int] = (1,)
    period: range = range(sys.maxsize)  # the rows whose forecasts are scored
    coverage: float = 0.9
    quantiles: Sequence[float] = ()
    baselines: Sequence[Baseline] = ("historical", "no_signals", "level_0")
    shuffles: int = 0
    delay_check: bool | None = None  # None: where it could change the verdict
    own_signals: Collection[str] = ()  # made from the target alone, so never late
    paper_protocol: bool = False
