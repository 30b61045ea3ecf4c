"""What every technique offers."""

from typing import Protocol

from treecast.core.arrays import Floats
from treecast.core.signals.techniques.sample import Sample


class Technique(Protocol):
    """A frozen dataclass of options. Its `repr` is part of the key of its fits."""

    def fit(self, history: Sample) -> Floats:
        """The parameters, as one flat array. Raises `FitFailed` if there are none."""

    def forecast(self, parameters: Floats, sample: Sample) -> Floats:
        """A forecast of the next row for each of `sample.origins`, in the target's own unit.

        No digit of one may depend on the rows after it, nor on how many there are.
        """
