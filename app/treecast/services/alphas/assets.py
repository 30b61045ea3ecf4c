"""The assets of a request, and the sources' scores lined up with them."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from treecast.contract.alphas import AlphasRequest, Source
from treecast.core.arrays import Floats, Ints
from treecast.errors import InvalidInput
from treecast.services.alphas.scores import score_views


class Assets:
    """Ids match whatever their case, and are given back as they were sent."""

    def __init__(self, request: AlphasRequest) -> None:
        self.ids = [asset["id"] for asset in request.assets]
        self.volatilities = np.array([asset["volatility"] for asset in request.assets])
        self.naive = _naive_returns(request)
        self._exact = dict(zip(self.ids, range(len(self.ids)), strict=True))
        if len(set(map(str.lower, self.ids))) < len(self.ids):
            [(twice, _)] = Counter(map(str.lower, self.ids)).most_common(1)
            raise InvalidInput.of("assets", f"'{twice}' is listed more than once")

    def scores_of(self, source: Source) -> Floats:
        """One per asset; NaN where the source has no view."""
        scores = np.full(len(self.ids), np.nan)
        if source.scores is not None:
            given = np.fromiter(source.scores.values(), np.float64, len(source.scores))
            scores[self._positions("scores", source.scores)] = given
        elif source.kind is None:
            raise InvalidInput.of("kind", "required with `values`")
        elif source.values is not None:
            positions = self._positions("values", source.values)
            weights = None
            if source.weights is not None:
                by_asset = np.full(len(self.ids), np.nan)
                by_asset[self._positions("weights", source.weights)] = list(source.weights.values())
                weights = by_asset[positions].tolist()
            views = list(source.values.values())
            scores[positions] = score_views(source.kind, views, weights, source)
        return scores

    def _positions(self, field: str, ids: Collection[str]) -> Ints:
        if len(ids) == len(self.ids) and list(ids) == self.ids:
            return np.arange(len(ids))
        try:
            return np.fromiter(map(self._exact.__getitem__, ids), np.int64, len(ids))
        except KeyError:
            return self._positions_in_any_case(field, ids)

    def _positions_in_any_case(self, field: str, ids: Collection[str]) -> Ints:
        left = {asset.lower(): position for asset, position in self._exact.items()}
        known = set(left)
        positions = []
        for asset in ids:
            if asset.lower() not in left:
                fault = "is given twice" if asset.lower() in known else "is not among the `assets`"
                raise InvalidInput.of(field, f"{asset!r:.200} {fault}")
            positions.append(left.pop(asset.lower()))
        return np.array(positions)


def _naive_returns(request: AlphasRequest) -> Floats:
    returns = []
    for position, asset in enumerate(request.assets):
        naive, beta = asset.get("naive"), asset.get("beta")
        if beta is not None:
            field = f"assets.{position}.beta"
            if naive is not None:
                raise InvalidInput.of(field, "give `naive` or `beta`, not both")
            if (benchmark := asset.get("benchmark_return")) is None:
                benchmark = request.benchmark_return
            if benchmark is None:
                raise InvalidInput.of(field, "it needs a `benchmark_return` to multiply")
            naive = beta * benchmark
        returns.append(naive or 0.0)
    return np.array(returns)
