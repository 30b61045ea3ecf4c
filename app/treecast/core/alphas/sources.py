"""Several correlated sources of views, each of which may cover only some assets."""

from dataclasses import dataclass

import numpy as np

from treecast.core.alphas.matrices import ROUNDING, contradicts, pseudo_inverse
from treecast.core.alphas.rule import rule_of_thumb
from treecast.core.arrays import Bools, Floats, Ints
from treecast.errors import InvalidInput

# Matrix cells worked on at once.
_BATCH = 1 << 20


@dataclass(frozen=True)
class Combination:
    adjusted_ics: Floats  # (k,) ρ⁻¹ IC, with every source
    combined_ic: float | None  # √(ICᵀ ρ⁻¹ IC); None if above 1, when no asset has every source
    alphas: Floats  # (n,)
    asset_ics: Floats  # (n,) the combined IC of the sources that each asset has
    contradicted: Bools  # (n,) where the scores of duplicate sources differ


def combine(volatilities: Floats, ics: Floats, correlation: Floats, scores: Floats) -> Combination:
    """alpha = volatility · ICᵀ ρ⁻¹ z, over the sources with a score. `scores` is (n, k) or NaN."""
    inverse = pseudo_inverse(correlation)
    if contradicts(correlation, inverse, ics):
        raise InvalidInput.of(
            "sources",
            "sources that `correlation` makes duplicates contradict each other: their ICs differ",
        )
    covered = ~np.isnan(scores)
    given = np.where(covered, scores, 0)
    weights, contradicted = _adjusted_ics(ics, correlation, covered, given)
    explained = weights @ ics
    if explained.max() > 1 + ROUNDING:
        raise InvalidInput.of(
            "sources",
            f"together their ICs make a combined IC of {np.sqrt(explained.max()):.4g}, and none "
            "can exceed 1. Lower the ICs, or state the sources' `correlation`",
        )
    adjusted = inverse @ ics
    overall = float(adjusted @ ics)
    return Combination(
        adjusted_ics=adjusted,
        combined_ic=float(np.sqrt(np.clip(overall, 0, 1))) if overall <= 1 + ROUNDING else None,
        alphas=rule_of_thumb(volatilities[:, None], weights, given).sum(axis=1),
        asset_ics=np.sqrt(np.clip(explained, 0, 1)),
        contradicted=contradicted,
    )


def _adjusted_ics(
    ics: Floats, correlation: Floats, covered: Bools, scores: Floats
) -> tuple[Floats, Bools]:
    """Per asset. Assets with the same sources share one solution."""
    contradicted = np.zeros(len(covered), dtype=bool)
    identity = np.eye(len(ics))
    if (correlation == identity).all():
        return covered * ics, contradicted

    patterns, pattern_of = _distinct_rows(covered)
    # If no sources duplicate each other, none of a subset do, and a plain solve is enough.
    singular = np.linalg.eigvalsh(correlation)[0] <= ROUNDING
    weights = np.empty(patterns.shape)
    step = _BATCH // correlation.size + 1
    for start in range(0, len(patterns), step):
        held = patterns[start : start + step]
        # A source that is not held gets a row of the identity and an IC of 0, so no weight.
        matrices = np.where(held[:, :, None] & held[:, None, :], correlation, identity)
        if not singular:
            solved = np.linalg.solve(matrices, (held * ics)[..., None])
            weights[start : start + step] = solved[..., 0]
            continue
        inverses = pseudo_inverse(matrices)
        weights[start : start + step] = np.matvec(inverses, held * ics) * held
        assets = np.flatnonzero((pattern_of >= start) & (pattern_of < start + step))
        for some in np.array_split(assets, len(assets) // step + 1):
            own = pattern_of[some] - start
            contradicted[some] = contradicts(matrices[own], inverses[own], scores[some])
    return weights[pattern_of], contradicted


def _distinct_rows(covered: Bools) -> tuple[Bools, Ints]:
    packed = np.ascontiguousarray(np.packbits(covered, axis=1))
    keys = packed.view(f"S{packed.shape[1]}").ravel()
    _, firsts, pattern_of = np.unique(keys, return_index=True, return_inverse=True)
    return covered[firsts], pattern_of
