"""Which signal leads the target: a filter of the sticky Markov chain that the paper describes."""

from dataclasses import dataclass

import numpy as np

from treecast.core.arrays import Bools, Floats, Ints
from treecast.core.kernels import kernel
from treecast.core.tree.growth import Trees
from treecast.core.tree.spanning import TIE


@dataclass(frozen=True)
class Leaders:
    attachments: Ints  # (n,) the likeliest signal, or -1
    forecasts: Floats  # (n,) of the next standardised return
    probabilities: Floats  # (k,) on the last row
    contributions: Floats  # (k,) to the last forecast


def filter_leaders(scores: Floats, usable: Bools, trees: Trees, outcomes: Floats) -> Leaders:
    n, k = scores.shape
    leaders = Leaders(np.full(n, -1), np.zeros(n), np.zeros(k), np.zeros(k))
    slopes = np.array([[0.22, 0], [-0.22, 0], [0, 0.36], [0, -0.36], [0.05, 0], [-0.05, 0]])
    _filter(
        scores,
        usable,
        trees.in_force,
        trees.parents,
        outcomes,
        slopes,
        leaders.attachments,
        leaders.forecasts,
        leaders.probabilities,
        leaders.contributions,
    )
    return leaders


@kernel
def _filter(
    scores: Floats,
    usable: Bools,
    in_force: Ints,
    parents: Ints,
    outcomes: Floats,
    slopes: Floats,
    attachments: Ints,
    forecasts: Floats,
    probabilities: Floats,
    contributions: Floats,
) -> None:
    n, k = scores.shape
    m = len(slopes)
    belief, predicted = np.zeros((m, k)), np.zeros((m, k))
    for row in range(n):
        count = 0
        for i in range(k):
            count += usable[row, i]
        if count == 0:
            continue
        outcome = 0.0 if np.isnan(outcomes[row - 1]) else outcomes[row - 1]
        total = 0.0
        for form in range(m):
            mass = 0.0
            for i in range(k):
                guess = predicted[form, i]
                belief[form, i] *= np.exp(guess * (outcome - guess / 2))
                mass += belief[form, i]
            for i in range(k):
                z = scores[row, i] if usable[row, i] else 0.0
                belief[form, i] = (
                    0.995 * belief[form, i] + (0.005 * mass + 1e-5) / count
                ) * usable[row, i]
                predicted[form, i] = slopes[form, 0] * z + slopes[form, 1] * (abs(z) - 0.8)
                total += belief[form, i]
        best = 0.0
        for i in range(k):
            probabilities[i] = contributions[i] = 0.0
            for form in range(m):
                belief[form, i] /= total
                probabilities[i] += belief[form, i]
                contributions[i] += belief[form, i] * predicted[form, i]
            forecasts[row] += contributions[i]
            if probabilities[i] > best * (1 + TIE):
                best, attachments[row] = probabilities[i], i
