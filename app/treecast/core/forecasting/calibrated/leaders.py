"""Which signal leads the target: a filter of the sticky Markov chain that the paper describes.

A state of the chain is a leading signal, its relation to the next return, and the pace at which
the lead moves on. Each state predicts every return, and Bayes' rule favours those that do well.
"""

from dataclasses import dataclass

import numpy as np

from treecast.core.arrays import Bools, Floats, Ints
from treecast.core.forecasting.calibrated.knots import table_means
from treecast.core.forecasting.calibrated.succession import PACES, pass_lead
from treecast.core.kernels import kernel
from treecast.core.tree.growth import Trees
from treecast.core.tree.spanning import TIE

# A relation's weights on the leader's score, on the score's size, and on the leader's own table of
# mean outcomes per knot, which learns any other shape.
RELATIONS: Floats = np.array(
    [
        (0.22, 0, 0),
        (-0.22, 0, 0),
        (0.05, 0, 0),
        (-0.05, 0, 0),
        (0, 0.22, 0),
        (0, -0.22, 0),
        (0, 0, 1),
    ]
)
_MEAN_SIZE, _SIZE_DEVIATION = 0.8, 0.6  # of a normal score


@dataclass(frozen=True)
class Leaders:
    attachments: Ints  # (n,) the likeliest signal, or -1
    forecasts: Floats  # (n,) of the next outcome: every state's, weighted by its probability
    probabilities: Floats  # (k,) on the last row
    contributions: Floats  # (k,) to the last forecast


def filter_leaders(scores: Floats, usable: Bools, trees: Trees, outcomes: Floats) -> Leaders:
    """`outcomes[t]` is known from row `t + 1`, and has a variance of about 1."""
    n, k = scores.shape
    leaders = Leaders(np.full(n, -1), np.zeros(n), np.zeros(k), np.zeros(k))
    _filter(
        scores,
        table_means(scores, outcomes),
        usable,
        trees.in_force,
        trees.parents,
        np.nan_to_num(outcomes),
        leaders.attachments,
        leaders.forecasts,
        leaders.probabilities,
        leaders.contributions,
    )
    return leaders


@kernel
def _filter(
    scores: Floats,
    tables: Floats,
    usable: Bools,
    in_force: Ints,
    parents: Ints,
    outcomes: Floats,
    attachments: Ints,
    forecasts: Floats,
    probabilities: Floats,
    contributions: Floats,
) -> None:
    n, k = scores.shape
    kinds = len(RELATIONS) * len(PACES)
    belief = np.zeros((k, kinds))
    for row in range(n):
        if not pass_lead(belief, usable[row], parents[in_force[row]]):
            continue
        best = 0.0
        for i in range(k):
            probability = contribution = 0.0
            size = (abs(scores[row, i]) - _MEAN_SIZE) / _SIZE_DEVIATION
            for relation in range(len(RELATIONS) if usable[row, i] else 0):
                guess = RELATIONS[relation, 0] * scores[row, i] + RELATIONS[relation, 1] * size
                guess += RELATIONS[relation, 2] * tables[row, i]
                likelihood = np.exp(guess * (outcomes[row] - guess / 2))
                for kind in range(relation * len(PACES), (relation + 1) * len(PACES)):
                    probability += belief[i, kind]
                    contribution += belief[i, kind] * guess
                    belief[i, kind] *= likelihood  # for the next row, when the outcome is known
            probabilities[i], contributions[i] = probability, contribution
            forecasts[row] += contribution
            if probability > best * (1 + TIE):
                best, attachments[row] = probability, i
