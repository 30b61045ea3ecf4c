"""The last step of a `paper` walk."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from treecast.core.arrays import Floats
from treecast.core.distributions.mixtures import mix
from treecast.core.distributions.samples import Samples
from treecast.core.forecasting.outlook import View


@dataclass(frozen=True)
class PaperOutlook:
    returns: Floats  # with `depths`, as in `Samples`
    depths: NDArray[np.int8]
    fallbacks: list[bool]  # per level
    usual_alpha: float  # over one row

    def view(self, horizon: int, coverage: float, probabilities: Floats) -> View:
        levels = max(len(self.fallbacks), 1)
        samples = Samples(self.returns[None], self.depths[None], np.array([levels]))
        prediction, _, deviation = mix(
            samples, levels, horizon, coverage, probabilities, np.zeros(1)
        )
        sizes = [float((self.depths > level).sum()) for level in range(levels)]
        usual_alpha = horizon * self.usual_alpha
        return View(prediction, float(deviation[0]), usual_alpha, sizes, self.fallbacks, [])

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        arrays: dict[str, Any] = {
            "returns": np.array(fields["returns"], np.float64),
            "depths": np.array(fields["depths"], np.int8),
        }
        return cls(**fields | arrays)
