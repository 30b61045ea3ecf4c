"""The last step of a walk. This module imports NumPy alone, so a server can load it cheaply."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np
import orjson

from treecast.core.alphas.rule import rule_of_thumb
from treecast.core.distributions.scoring import central_probabilities
from treecast.core.forecasting.calibrated.outlook import CalibratedOutlook
from treecast.core.forecasting.needs import Needs
from treecast.core.forecasting.outlook import Outlook, View
from treecast.core.forecasting.paper.outlook import PaperOutlook
from treecast.core.forecasting.summary import Alpha, Interval, Level, Range, Summary
from treecast.core.tree.snapshot import Excluded, Node, Tree
from treecast.terms import Preset

FORMAT = 1
_OUTLOOKS: dict[Preset, type[Outlook]] = {"paper": PaperOutlook, "calibrated": CalibratedOutlook}


@dataclass(frozen=True)
class Forecast:
    origin: date
    preset: Preset
    tree: Tree
    values: list[float]  # of the path's signals
    naive: float  # per row of horizon
    warnings: list[tuple[str, str]]  # code and message
    needs: Needs
    outlook: Outlook

    @property
    def horizons(self) -> list[int]:
        """Those that were asked for and have enough history."""
        return self.needs.met

    def require(self, horizon: int) -> None:
        """Raise the `Conflict` that `summary` would for this horizon."""
        self.needs.require(horizon)

    def summary(
        self, horizon: int, coverage: float = 0.9, quantiles: Sequence[float] = ()
    ) -> Summary:
        """The forecast at any horizon up to the longest."""
        ends = central_probabilities(coverage)
        probabilities = sorted({*ends, *quantiles})
        self.needs.require(horizon, probabilities)
        view = self.outlook.view(horizon, coverage, np.array(probabilities))
        found = dict(zip(probabilities, view.prediction.quantiles[0].tolist(), strict=True))
        interval = Interval(coverage, found[ends[0]], found[ends[1]])
        levels = self._levels(view)
        spans: Sequence[Level | Interval] = levels or [interval]
        lowers, uppers = [span.lower for span in spans], [span.upper for span in spans]
        alpha = _alpha(view, horizon * self.naive)
        return Summary(
            horizon=horizon,
            estimate=float(view.prediction.estimate[0]),
            probability_up=1 - float(view.prediction.rank[0]),
            interval=interval,
            quantiles={probability: found[probability] for probability in sorted(quantiles)},
            attachment=self.tree.attachment,
            levels=levels,
            leaders=view.leaders,
            union=Range(min(lowers), max(uppers)),
            agreement=Range(max(lowers), min(uppers)) if max(lowers) <= min(uppers) else None,
            alpha=alpha,
        )

    def _levels(self, view: View) -> list[Level]:
        return [
            Level(
                level=level,
                signal=signal,
                value=self.values[level],
                estimate=float(view.prediction.level_estimate[0, level]),
                lower=float(view.prediction.level_lower[0, level]),
                upper=float(view.prediction.level_upper[0, level]),
                observations=view.observations[level],
                fallback=view.fallbacks[level],
            )
            for level, signal in enumerate(self.tree.path)
        ]

    def to_bytes(self) -> bytes:
        """The number of the format, and then compressed JSON."""
        text = orjson.dumps(self, option=orjson.OPT_SERIALIZE_NUMPY)
        return bytes([FORMAT]) + zlib.compress(text, 1)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        if content[0] != FORMAT:
            raise ValueError(f"A forecast of format {content[0]}; this version reads {FORMAT}.")
        fields = orjson.loads(zlib.decompress(content[1:]))
        tree = fields["tree"]
        tree["nodes"] = [Node(**node) for node in tree["nodes"]]
        tree["excluded"] = [Excluded(**signal) for signal in tree["excluded"]]
        typed = {
            "origin": date.fromisoformat(fields["origin"]),
            "tree": Tree(**tree),
            "warnings": [tuple(warning) for warning in fields["warnings"]],
            "needs": Needs(**fields["needs"]),
            "outlook": _OUTLOOKS[fields["preset"]].from_fields(fields["outlook"]),
        }
        return cls(**fields | typed)


def _alpha(view: View, naive: float) -> Alpha:
    """The score says how unusual today's tilt is; the IC is the skill that it is thus priced at."""
    tilt = float(view.prediction.estimate[0]) - naive
    volatility = max(view.volatility, abs(tilt) * 1e-9)
    if not tilt:
        return Alpha(naive, 0.0, volatility, 0.0, 0.0)
    usual = view.usual_alpha or abs(tilt)
    ic = min(usual / volatility, 1.0)
    score = tilt / (volatility * ic)
    return Alpha(naive, float(rule_of_thumb(volatility, ic, score)), volatility, ic, score)
