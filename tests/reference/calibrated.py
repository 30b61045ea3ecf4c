"""The recursions of the `calibrated` preset, each from its definition, in plain NumPy."""

import numpy as np
from scipy import stats

from treecast.core.forecasting.calibrated.leaders import RELATIONS
from treecast.core.forecasting.calibrated.succession import FRESH_START, PACES

KNOTS = np.linspace(-1.75, 1.75, 5)


def ages(rows, half_life):
    """The weights of that many rows, of which the last has 1."""
    return 0.5 ** (np.arange(rows)[::-1] / half_life)


def scores(values):
    found = np.full(values.shape, np.nan)
    for row, column in np.argwhere(~np.isnan(values)):
        past = values[: row + 1, column]
        past = past[~np.isnan(past)]
        found[row, column] = (past[-1] - past.mean()) / past.std() if np.ptp(past) else 0
    return np.clip(found, -3, 3)


def shares(scores):
    """(rows, signals, knots); all zero for a missing score."""
    distances = np.abs(np.clip(scores, KNOTS[0], KNOTS[-1])[..., None] - KNOTS)
    return np.fmax(1 - distances / (KNOTS[1] - KNOTS[0]), 0)


def table_means(scores, outcomes):
    shared, found = shares(scores), np.zeros(scores.shape)
    for row in range(len(scores)):
        weights = ages(row + 1, 1000)[:-1] * ~np.isnan(outcomes[:row])
        totals = np.tensordot(weights * np.nan_to_num(outcomes[:row]), shared[:row], 1)
        table = totals / (np.tensordot(weights, shared[:row], 1) + 30)
        found[row] = (shared[row] * table).sum(axis=1)
    return found


def leaders(scores, usable, parents, outcomes):
    """Each row's probabilities and forecast. `parents` has a row for each row too."""
    n, k = scores.shape
    features = np.stack([scores, (np.abs(scores) - 0.8) / 0.6, table_means(scores, outcomes)], -1)
    guesses = np.nan_to_num(features) @ RELATIONS.T
    belief = np.zeros((len(PACES), k, len(RELATIONS)))
    probabilities, forecasts = np.zeros((n, k)), np.zeros(n)
    for row in range(n):
        belief *= usable[row][:, None]
        if not usable[row].any():
            continue
        anyone = usable[row] / usable[row].sum()
        child = parents[row][:, None] == np.arange(k)
        related = (child | child.T | (child @ child.T)) & ~np.eye(k, dtype=bool)
        related |= np.diag(~related.any(axis=1))
        relatives = related / related.sum(axis=1, keepdims=True)
        fresh = np.broadcast_to(anyone[:, None], belief.shape) / (len(PACES) * len(RELATIONS))
        for pace, (near, far) in enumerate(PACES):
            chain = (1 - near - far) * np.eye(k) + near * relatives + far * anyone
            belief[pace] = chain.T @ belief[pace]
        share = FRESH_START if belief.any() else 1
        belief = (1 - share) * belief / (belief.sum() or 1) + share * fresh
        probabilities[row], forecasts[row] = belief.sum(axis=(0, 2)), (belief * guesses[row]).sum()
        belief *= np.exp(-((np.nan_to_num(outcomes[row]) - guesses[row]) ** 2) / 2)
    return probabilities, forecasts


def levels(scores, path, outcomes, horizon):
    """The last row's mean and observations per level."""
    shared, origin = shares(scores), len(scores) - 1
    known = slice(max(origin - 2000, 0), origin - horizon + 1)
    weights, mean, found = ages(origin + 1, 500)[known] / horizon, 0, []
    for signal in path:
        weights = weights * (shared[known, signal] @ shared[origin, signal])
        mean = (weights @ np.nan_to_num(outcomes[known]) + 30 * mean) / (weights.sum() + 30)
        found.append((mean, weights.sum()))
    return np.array(found).T


def base_rank(outcomes, horizon, values):
    """The last row's distribution function at `values`, with no grid."""
    known = outcomes[: len(outcomes) - horizon]
    weights = ages(len(known), 1500) * ~np.isnan(known) / horizon
    below = (known <= values[:, None]) @ weights
    return (below + 20 * stats.t.cdf(values, 4)) / (weights.sum() + 20)


def ridge(features, targets, horizon, row, every, penalties):
    """The weights that are fitted on `row`. Rows age by the refits since they became known."""
    known = np.flatnonzero(~np.isnan(targets[: row - horizon + 1]))
    refits_ago = (row - horizon - known) // every
    weighted = features[known].T * 0.5 ** (refits_ago * every / 1500) / horizon
    gram = weighted @ features[known] + np.diag(penalties)
    return np.linalg.solve(gram, weighted @ targets[known])


def log_scales(features, sizes, horizon, every, penalties):
    """Each refit is a ridge on one Newton step from the values that the rows had at the time."""
    logs = np.zeros(len(sizes))
    for row in range(every * (horizon // every + 1), len(sizes), every):
        steps = logs + np.minimum(sizes / np.exp(logs), 10) - 1
        weights = ridge(features, steps, horizon, row, every, penalties)
        logs[row : row + every] = features[row : row + every] @ weights
    return logs
