"""A `paper` walk."""

from dataclasses import fields

import numpy as np

from treecast.core.distributions.mixtures import mix
from treecast.core.distributions.prediction import Prediction
from treecast.core.forecasting.course import Course, Run
from treecast.core.forecasting.paper.attachment import attachments
from treecast.core.forecasting.paper.cells import sample_cells
from treecast.core.forecasting.paper.outlook import PaperOutlook
from treecast.core.kernels import kernel

_BATCH_CELLS = 64_000  # origins × window: small enough to stay in the processor's cache


def run_paper(course: Course) -> Run:
    settings, n = course.settings, len(course.returns)
    paths = course.paths(attachments(course))
    signals = np.ascontiguousarray(course.columns.values.T)
    batches: dict[int, list[Prediction]] = {horizon: [] for horizon in course.first_origins}
    first = min(course.first_origins.values())
    size = min(_BATCH_CELLS // course.window + 1, 256)
    one_row_means = np.zeros(n)
    for start in range(first, n, size):
        course.progress(start / n)
        rows = slice(start, start + size)
        samples, fallbacks = sample_cells(
            course.returns, signals, paths, range(n)[rows], course.window, settings.bins
        )
        for horizon, predictions in batches.items():
            prediction, means, _ = mix(
                samples,
                settings.max_levels,
                horizon,
                course.coverage,
                course.probabilities,
                course.realized[horizon][rows],
                kernel,
            )
            predictions.append(prediction)
            one_row_means[rows] = means / horizon

    # The uncut means, since the estimates depend on the coverage.
    usual_alpha = float(np.sqrt(np.mean((one_row_means - course.naive)[first:] ** 2)))
    outlook = PaperOutlook(
        samples.returns[-1].copy(),
        samples.depths[-1].copy(),
        fallbacks[-1, paths[-1] >= 0].tolist(),
        usual_alpha,
    )
    return Run(paths, {horizon: _joined(parts) for horizon, parts in batches.items()}, outlook)


def _joined(parts: list[Prediction]) -> Prediction:
    names = [field.name for field in fields(Prediction)]
    return Prediction(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))
