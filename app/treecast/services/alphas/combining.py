"""Turn the views of several sources on many assets into alphas."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from treecast.contract.alphas import AlphasRequest, Source
from treecast.contract.base import Notice
from treecast.core.alphas.matrices import checked_correlation, shaped
from treecast.core.alphas.risk import posterior_correlation, posterior_volatility
from treecast.core.alphas.sources import combine
from treecast.core.arrays import Floats
from treecast.errors import InvalidInput
from treecast.services.alphas.assets import Assets
from treecast.services.alphas.warnings import skill_warnings

# Two sources may well agree on one or two assets by chance.
VIEWS_THAT_SHOW_A_COPY = 3


def answer_alphas(request: AlphasRequest) -> dict[str, Any]:
    assets, sources = Assets(request), request.sources
    scores = np.array(list(_scores(assets, sources)))
    names, ics = [source.name for source in sources], np.array([source.ic for source in sources])
    if request.correlation is None:
        correlation, warnings = _independent_but_for_copies(sources, scores)
    else:
        correlation = _correlation("correlation", request.correlation, "source", names)
        warnings = []

    combined = combine(assets.volatilities, ics, correlation, scores.T)
    if combined.contradicted.any():
        raise InvalidInput.of(
            "sources",
            "sources that `correlation` makes duplicates contradict each other: their scores "
            f"for '{assets.ids[combined.contradicted.argmax()]}' differ",
        )
    warnings += skill_warnings(names, ics, combined.asset_ics.max())
    after = None
    if request.asset_correlation is not None:
        before = _correlation("asset_correlation", request.asset_correlation, "asset", assets.ids)
        after = posterior_correlation(before, combined.asset_ics)

    rows = zip(
        assets.ids,
        combined.alphas.tolist(),
        (assets.naive + combined.alphas).tolist(),
        posterior_volatility(assets.volatilities, combined.asset_ics).tolist(),
        combined.asset_ics.tolist(),
        strict=True,
    )
    return {
        "assets": [
            {
                "id": asset,
                "alpha": alpha,
                "expected_return": expected,
                "posterior_volatility": volatility,
                "combined_ic": ic,
            }
            for asset, alpha, expected, volatility, ic in rows
        ],
        "sources": [
            {"name": name, "ic": ic, "adjusted_ic": adjusted}
            for name, ic, adjusted in zip(names, ics, combined.adjusted_ics, strict=True)
        ],
        "combined_ic": combined.combined_ic,
        "posterior_correlation": after,
        "warnings": [warning.model_dump() for warning in warnings],
    }


def _scores(assets: Assets, sources: list[Source]) -> Iterator[Floats]:
    for position, source in enumerate(sources):
        try:
            yield assets.scores_of(source)
        except InvalidInput as error:
            [fault] = error.errors
            raise InvalidInput.of(
                f"sources.{position}.{fault['field']}", fault["message"]
            ) from None


def _correlation(field: str, rows: list[list[float]], of: str, names: list[str]) -> Floats:
    shape = len(names), len(names)
    return checked_correlation(field, shaped(field, rows, shape, f"a row and a column per {of}"))


def _independent_but_for_copies(
    sources: list[Source], scores: Floats
) -> tuple[Floats, list[Notice]]:
    """Taken as independent, a source that was sent twice would double its alphas."""
    views = (~np.isnan(scores)).sum(axis=1)
    firsts: dict[tuple[float, str, bytes], int] = {}
    originals, warnings = [], []
    for position, source in enumerate(sources):
        name = source.name if views[position] < VIEWS_THAT_SHOW_A_COPY else ""
        # Adding 0 makes -0 and 0 the same bytes, and so does nan_to_num for every NaN.
        content = np.nan_to_num(scores[position] + 0.0, nan=np.inf).tobytes()
        original = firsts.setdefault((source.ic, name, content), position)
        originals.append(original)
        if original != position:
            message = (
                f"Source '{source.name}' has the IC and the scores of '{sources[original].name}', "
                "so they count once. If they are independent, state the `correlation`."
            )
            warnings.append(Notice(code="duplicate_source", message=message))
    return np.equal.outer(originals, originals).astype(np.float64), warnings
