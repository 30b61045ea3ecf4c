"""Run a genetic search on stored series."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from treecast.contract.base import MAX_ID_LENGTH
from treecast.contract.searches import Candidate, SearchRequest, SearchResult
from treecast.contract.steps import SeriesSignal
from treecast.core.arrays import Floats
from treecast.core.instants import to_instant
from treecast.core.search import holdout
from treecast.core.search.evolution import Breeding
from treecast.core.search.genes import Genes
from treecast.core.search.search import Problem, search
from treecast.core.signals.columns import SignalReader
from treecast.core.signals.history import History
from treecast.core.signals.recipes import Recipe
from treecast.core.signals.rows import Rows
from treecast.core.signals.target import target_returns
from treecast.errors import Conflict
from treecast.services.jobs import JobOutput, Progress
from treecast.services.panels.loading import read_histories_of
from treecast.store.database import Database


def run(database: Database, request: dict[str, Any], progress: Progress) -> JobOutput:
    checked = SearchRequest.model_validate(request)
    histories = read_histories_of(database, {checked.target, *checked.series})
    return JobOutput(search_histories(histories, checked, progress).model_dump(mode="json"))


def search_histories(
    histories: Mapping[str, History], request: SearchRequest, progress: Progress
) -> SearchResult:
    assert request.as_of, "check_search fixes it"
    target, as_of = histories[request.target], to_instant(request.as_of)
    dates, returns = target_returns(target, as_of)
    reader = SignalReader(histories, Rows(dates, target.frequency, as_of))
    delay = min(request.delay or 0, len(dates))

    def column(recipe: Recipe) -> Floats:
        cells = np.full(len(dates), np.nan)
        try:
            found = reader.column(recipe)
        except Conflict:  # It needs the return of a price below zero, so no model could use it.
            return cells
        cells[delay:] = np.where(found.stopped, np.nan, found.values)[: len(dates) - delay]
        return cells

    others = set(request.series) - {request.target}
    problem = Problem(
        returns,
        target.frequency,
        request.horizon,
        Genes({series: histories[series].frequency for series in request.series}),
        column,
        frozenset(others if target.frequency == "daily" and request.delay is None else ()),
    )
    breeding = Breeding(request.generations, request.population, request.seed)
    findings = search(problem, breeding, progress)
    return SearchResult(
        tried=findings.tried,
        holdout_from=dates[findings.cut].item(),
        candidates=[_candidate(*ranked) for ranked in enumerate(findings.candidates, 1)],
    )


def _candidate(rank: int, found: holdout.Candidate) -> Candidate:
    name = f"found{rank}_{_spelt(found.recipe)}"[:MAX_ID_LENGTH]
    signal = SeriesSignal.model_validate({"name": name, **_definition(found.recipe)})
    return Candidate.model_validate({**vars(found), **vars(found.judgement), "signal": signal})


def _definition(recipe: Recipe) -> dict[str, Any]:
    steps = [
        {"op": step.op}
        | ({"periods": step.periods} if step.periods else {})
        | (_definition(step.other) if step.other else {})
        for step in recipe.steps
    ]
    return {"series": recipe.series, "steps": steps}


def _spelt(recipe: Recipe) -> str:
    words = [recipe.series]
    for step in recipe.steps:
        words.append(f"{step.op}{step.periods or ''}")
        if step.other:
            words.append(_spelt(step.other))
    return "_".join(words)
