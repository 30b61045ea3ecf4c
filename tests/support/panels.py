"""Small panels and series, and ways to vary them."""

from dataclasses import replace

import numpy as np

from treecast.core.simulation.world import daily_panel


def random_panel(seed, rows=400, signals=6, slope=0.4):
    """Related, persistent signals named in order, of which the first leads the return."""
    random = np.random.default_rng(seed)
    values = random.standard_normal((rows, signals))
    for row in range(1, rows):
        values[row] = 0.8 * values[row - 1] + 0.6 * values[row]
    for column in range(1, signals):
        values[:, column] = 0.7 * (values[:, column] + values[:, random.integers(column)])
    returns = 0.01 * random.standard_normal(rows)
    returns[1:] += 0.01 * slope * values[:-1, :1].sum(axis=1)
    return daily_panel(returns, values, tuple(f"s{column:02}" for column in range(signals)))


def ragged_panel(seed, rows=400):
    """With a late start, a gap, an early end, a constant stretch, a trend and few values."""
    panel = random_panel(seed, rows, 8)
    values = panel.values.copy()
    values[: rows // 3, 1] = np.nan
    values[rows // 2 : rows // 2 + 20, 0] = np.nan
    values[-rows // 5 :, 3] = np.nan
    values[: rows // 2, 4] = 2.5
    values[:, 5] = values[:, 5].cumsum()
    values[:, 6] = values[:, 6].round()
    return replace(panel, values=values)


def first_rows(panel, rows):
    arrays = ("dates", "returns", "values", "stopped")
    return replace(panel, **{name: getattr(panel, name)[:rows] for name in arrays})


def with_columns(panel, columns):
    return replace(
        panel,
        names=tuple(panel.names[column] for column in columns),
        values=panel.values[:, columns],
        stopped=panel.stopped[:, columns],
    )


def with_signal(panel, name, values):
    return replace(
        panel,
        names=(*panel.names, name),
        values=np.column_stack([panel.values, np.broadcast_to(values, len(panel.returns))]),
        stopped=np.column_stack([panel.stopped, np.zeros(len(panel.returns), bool)]),
    )


def coverage_of(steps, first_row=0):
    scored = (steps.rows >= first_row) & ~np.isnan(steps.realized)
    return ((steps.lower <= steps.realized) & (steps.realized <= steps.upper))[scored].mean()


def tent_map(random, rows):
    """A chaotic series between 0 and 1."""
    orbit = [random.random()]
    while len(orbit) < rows:
        orbit.append(1.99 * min(orbit[-1], 1 - orbit[-1]))
    return np.array(orbit)
