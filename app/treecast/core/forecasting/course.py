"""What a walk hands to a preset, and what it gets back."""

from collections.abc import Callable
from dataclasses import dataclass

from treecast.core.arrays import Floats, Ints
from treecast.core.distributions.prediction import Prediction
from treecast.core.forecasting.cadence import Cadence
from treecast.core.forecasting.outlook import Outlook
from treecast.core.forecasting.settings import WalkSettings
from treecast.core.tree.columns import Columns
from treecast.core.tree.growth import Trees


@dataclass(frozen=True)
class Course:
    returns: Floats
    start: int  # the row before the target first moves
    realized: dict[int, Floats]  # the outcomes, by ascending horizon from 1
    naive: Floats  # per row of horizon
    columns: Columns
    trees: Trees
    settings: WalkSettings
    cadence: Cadence
    window: int
    first_origins: dict[int, int]  # by horizon
    coverage: float
    probabilities: Floats  # ascending, the interval's ends among them
    progress: Callable[[float], None]

    def paths(self, attachments: Ints) -> Ints:
        return self.trees.paths(attachments, self.settings.max_levels, self.settings.min_similarity)


@dataclass(frozen=True)
class Run:
    paths: Ints  # (n, max_levels) columns, padded with -1
    predictions: dict[int, Prediction]  # by horizon, from its first origin; ranks are of outcomes
    outlook: Outlook  # of the last row
