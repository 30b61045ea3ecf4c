"""The last step of a `calibrated` walk."""

from bisect import bisect_left
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.distributions.prediction import Prediction
from treecast.core.distributions.scoring import central_probabilities
from treecast.core.distributions.shapes import deviation_of, quantiles_of, rank_in
from treecast.core.forecasting.outlook import View
from treecast.core.forecasting.summary import Leader


@dataclass(frozen=True)
class Fit:
    """One horizon: each level is the base's shape, scaled, around the level's estimate."""

    cumulative: Floats  # the base's distribution function
    mean: float  # the base's
    scale: float
    estimate: float
    level_estimates: Floats  # one per level; the estimate alone if there is no path
    observations: Floats  # per level
    contributions: Floats  # per leader
    usual_alpha: float

    def offsets(self, probabilities: Floats) -> Floats:
        """The quantiles' distances from an estimate."""
        return self.scale * (quantiles_of(self.cumulative, probabilities) - self.mean)


@dataclass(frozen=True)
class CalibratedOutlook:
    horizons: list[int]  # ascending, from 1
    fits: list[Fit]
    leaders: list[str]
    probabilities: list[float]  # of the leaders

    def view(self, horizon: int, coverage: float, probabilities: Floats) -> View:
        fit = self._fit(horizon)
        lower, upper = fit.offsets(np.array(central_probabilities(coverage)))
        levels = fit.level_estimates[None]
        prediction = Prediction(
            estimate=np.array([fit.estimate]),
            quantiles=fit.estimate + fit.offsets(probabilities)[None],
            rank=rank_in(fit.cumulative, np.array([fit.mean - fit.estimate / fit.scale])),
            level_estimate=levels.copy(),
            level_lower=levels + lower,
            level_upper=levels + upper,
        )
        leaders = zip(self.leaders, self.probabilities, fit.contributions.tolist(), strict=True)
        return View(
            prediction=prediction,
            volatility=fit.scale * deviation_of(fit.cumulative),
            usual_alpha=fit.usual_alpha,
            observations=fit.observations.tolist(),
            fallbacks=(fit.observations == 0).tolist(),
            leaders=[Leader(*leader) for leader in leaders],
        )

    def _fit(self, horizon: int) -> Fit:
        """Between two fitted horizons, the scale is linear in √h and all else in h."""
        above = bisect_left(self.horizons, horizon)
        if self.horizons[above] == horizon:
            return self.fits[above]
        span, (near, far) = self.horizons[above - 1 : above + 1], self.fits[above - 1 : above + 1]
        share = (horizon - span[0]) / (span[1] - span[0])
        blend = {
            field.name: (1 - share) * getattr(near, field.name) + share * getattr(far, field.name)
            for field in fields(Fit)
        }
        blend["scale"] = float(np.interp(np.sqrt(horizon), np.sqrt(span), [near.scale, far.scale]))
        return Fit(**blend)

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        def typed(value: Any) -> Any:
            return np.array(value, np.float64) if isinstance(value, list) else value

        fits = [
            Fit(**{name: typed(value) for name, value in fit.items()}) for fit in fields["fits"]
        ]
        return cls(fields["horizons"], fits, fields["leaders"], fields["probabilities"])
