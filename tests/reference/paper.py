"""The `paper` preset at one row ahead, in plain NumPy and SciPy, step by step."""

import numpy as np

from tests.reference.tree import path_from, trees


def plain_paper_walk(panel, settings, coverage=0.9):
    """A dict per origin. The panel's names must be sorted, and `settings` must give every size."""
    values, returns, window = panel.values, panel.returns, settings.window
    ends = [(1 - coverage) / 2, (1 + coverage) / 2]
    steps = []
    for row, columns, tree in trees(values, window, settings.refresh_every, settings.side):
        following = returns[row - window + 1 : row + 1]
        if tree is not None:
            parts, edges = tree
            excess = (following - following.mean()) * (1 if settings.side == "upside" else -1)
            products = np.maximum(excess, 0) @ parts[-window - 1 : -1]
            products /= np.linalg.norm(parts, axis=0)
            path = path_from(columns[products.argmax()], edges, settings) if len(columns) else []
        samples = _samples(values[row - window : row + 1], following, path, settings.bins)
        intervals = np.array([np.quantile(sample, ends) for sample in samples])
        estimates = [_inner_mean(*level) for level in zip(samples, intervals, strict=True)]
        weights = np.concatenate([np.full(len(sample), 1 / len(sample)) for sample in samples])
        interval = np.quantile(
            np.concatenate(samples), np.array(ends) - 1e-10, weights=weights, method="inverted_cdf"
        )
        steps.append(
            {
                "attachment": path[0] if path else -1,
                "estimate": np.mean(estimates),
                "interval": interval,
                "level_estimates": estimates,
                "level_intervals": intervals,
                "samples": samples,
            }
        )
    return steps


def _samples(values, returns, path, bins):
    samples, sample, alike = [], returns, np.ones(len(returns), bool)
    for signal in path:
        past, today = values[:-1, signal], values[-1, signal]
        low, high = np.fmin.reduce(past), np.fmax.reduce(past)
        if high > low:
            places = (np.append(past, np.clip(today, low, high)) - low) / (high - low) * bins
            cells = np.minimum(np.floor(places + 1e-9), bins - 1)
            alike &= cells[:-1] == cells[-1]
        sample = returns[alike] if alike.any() else sample
        samples.append(sample)
    return samples or [returns]


def _inner_mean(sample, interval):
    inside = sample[(sample >= interval[0] - 1e-15) & (sample <= interval[1] + 1e-15)]
    return (inside if len(inside) else sample).mean()
