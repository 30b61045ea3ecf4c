"""Add the columns of model signals to a panel, fitting only what has not been fitted before."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from treecast.contract.base import Notice
from treecast.contract.techniques import ModelSignal
from treecast.core.signals.panel import Panel
from treecast.core.signals.techniques.arima import Arima
from treecast.core.signals.techniques.column import Column, WalkForward
from treecast.core.signals.techniques.garch import Garch
from treecast.core.signals.techniques.kalman import Kalman
from treecast.core.signals.techniques.neighbors import Neighbors
from treecast.core.signals.techniques.neural import Neural
from treecast.core.signals.techniques.schedule import Schedule
from treecast.core.signals.techniques.technique import Technique
from treecast.core.signals.techniques.varma import Varma
from treecast.store.database import Database
from treecast.store.fits import keep_fits, read_fits

TECHNIQUES: dict[str, Callable[..., Technique]] = {
    "arima": Arima,
    "varma": Varma,
    "kalman": Kalman,
    "garch": Garch,
    "neighbors": Neighbors,
    "neural": Neural,
}


def add_model_signals(
    database: Database | None,
    panel: Panel,
    signals: Sequence[ModelSignal],
    progress: Callable[[], None] | None = None,
) -> tuple[Panel, list[Notice]]:
    """The panel with a last column for each signal, and a warning for each that failed.

    Without a database nothing is read or kept. `progress` is called between fits.
    """
    if not signals:
        return panel, []
    columns = [_column(database, walk_forward(panel, signal), progress) for signal in signals]
    values = np.column_stack([column.values for column in columns])
    extended = replace(
        panel,
        names=panel.names + tuple(signal.name for signal in signals),
        values=np.hstack([panel.values, values]),
        stopped=np.hstack([panel.stopped, np.zeros(values.shape, dtype=bool)]),
    )
    return extended, [
        notice
        for signal, column in zip(signals, columns, strict=True)
        for notice in _notices(panel, signal, column)
    ]


def walk_forward(panel: Panel, signal: ModelSignal) -> WalkForward:
    options = signal.model_dump(exclude={"name", "model", "inputs", "window", "refit_every"})
    # By name, so that their order in the definition changes nothing.
    inputs = [panel.names.index(name) for name in sorted(signal.inputs)]
    return WalkForward(
        TECHNIQUES[signal.model](**options),
        Schedule(panel.frequency, signal.window, signal.refit_every),
        panel.returns,
        np.where(panel.stopped[:, inputs], np.nan, panel.values[:, inputs]),
    )


def _column(
    database: Database | None, walk: WalkForward, progress: Callable[[], None] | None
) -> Column:
    if database is None:
        return walk.column({}, progress)
    with database.read() as connection:
        fits, unnoted = read_fits(connection, walk.keys)
    noted = fits.keys() - unnoted
    column = walk.column(fits, progress)
    if to_keep := {key: fit for key, fit in fits.items() if key not in noted}:
        with database.write() as connection:
            keep_fits(connection, to_keep)
    return column


def _notices(panel: Panel, signal: ModelSignal, column: Column) -> Iterator[Notice]:
    if not column.failures:
        return
    latest = column.failures[-1]
    cause = f"its {signal.model} fit of {panel.dates[latest.stretch.start]} failed: {latest.reason}"
    if latest.stretch.stop == len(panel.dates):
        yield Notice(
            code="fit_failed",
            message=f"Signal '{signal.name}' is left out until its next fit, as {cause}.",
        )
    else:
        rows = sum(failure.stretch.stop - failure.stretch.start for failure in column.failures)
        yield Notice(
            code="earlier_fit_failed",
            message=f"Signal '{signal.name}' is left out of {rows} earlier rows. Last, {cause}.",
        )
