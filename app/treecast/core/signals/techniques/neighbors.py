"""Nearest neighbours in a delay embedding: the forecaster of a chaotic series."""

from dataclasses import dataclass
from math import isqrt

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.signals.techniques.regression import lagged
from treecast.core.signals.techniques.sample import FitFailed, Sample


@dataclass(frozen=True)
class Neighbors:
    """The known rows are the model, so the one parameter is the number of neighbours."""

    dimension: int
    neighbors: int | None

    def fit(self, history: Sample) -> Floats:
        examples = history.known - self.dimension
        neighbors = self.neighbors or isqrt(examples)
        if neighbors > examples:
            raise FitFailed(f"{neighbors} neighbours are asked for among {examples} rows")
        return np.array([float(neighbors)])

    def forecast(self, parameters: Floats, sample: Sample) -> Floats:
        from sklearn.neighbors import KDTree

        returns = sample.tamed_returns
        points = np.hstack([lagged(returns[:, None], self.dimension), sample.inputs])
        # A tree measures each distance alone; brute force rounds them by the batch.
        tree = KDTree(points[self.dimension - 1 : sample.known - 1])
        nearest = tree.query(points[sample.origins], int(parameters[0]), return_distance=False)
        return sample.as_returns(returns[nearest + self.dimension].mean(axis=1))
