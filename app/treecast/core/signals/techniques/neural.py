"""A network with one hidden layer."""

from dataclasses import dataclass

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.signals.techniques.regression import weigh
from treecast.core.signals.techniques.sample import Sample

# Returns are mostly noise: small weights and an early stop keep the network from learning it.
WEIGHT_DECAY = 5.0
ITERATIONS = 40


@dataclass(frozen=True)
class Neural:
    """Parameters: the hidden layer's biases, the output's bias and weights, the layer's weights."""

    hidden: int
    seed: int

    def fit(self, history: Sample) -> Floats:
        from sklearn.neural_network import MLPRegressor

        network = MLPRegressor(
            hidden_layer_sizes=(self.hidden,),
            activation="relu",
            solver="lbfgs",
            alpha=WEIGHT_DECAY,
            max_iter=ITERATIONS,
            random_state=self.seed,
        ).fit(history.predictors[:-1], history.tamed_returns[1:])
        layer, output = network.coefs_
        return np.concatenate([*network.intercepts_, output.ravel(), layer.ravel()])

    def forecast(self, parameters: Floats, sample: Sample) -> Floats:
        units = self.hidden
        biases, bias, output, layer = np.split(parameters, [units, units + 1, 2 * units + 1])
        sums = weigh(sample.predictors[sample.origins], layer.reshape(-1, units)) + biases
        return sample.as_returns(weigh(np.maximum(sums, 0), output[:, None])[:, 0] + bias)
