"""A genetic search for signals: its request and its candidates."""

from datetime import date
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, StrictInt

from treecast.contract.base import Distinct, Id, Input, Instant, Page, Reply
from treecast.contract.jobs import Job
from treecast.contract.models import MAX_HORIZON, MAX_SIGNALS
from treecast.contract.steps import SeriesSignal
from treecast.contract.techniques import Seed
from treecast.terms import Verdict


class SearchRequest(Input):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"target": "sp500", "series": ["vix", "oil", "baa"], "generations": 5}]
        }
    )

    target: Id = Field(description="A series of kind `price` or `return`")
    series: Annotated[list[Id], Distinct] = Field(
        min_length=1, max_length=MAX_SIGNALS, description="What the signals may be made from"
    )
    horizon: StrictInt = Field(1, ge=1, le=MAX_HORIZON, description="In rows of the target")
    generations: StrictInt = Field(25, ge=1, le=1000)
    population: StrictInt = Field(200, ge=2, le=1000)
    seed: Seed = 0
    as_of: Instant | None = Field(None, description="Use what was known then; by default now")
    delay: StrictInt | None = Field(
        None,
        ge=0,
        le=MAX_HORIZON,
        description="As a model's: rows by which the signals are shifted later. Stating it, "
        "0 included, turns off the check for signals that close after the target",
    )


class Candidate(Reply):
    """Each figure is for the signal times its `direction`."""

    signal: SeriesSignal = Field(description="Ready to paste into a model's `signals`")
    direction: Literal[1, -1] = Field(description="-1 if high values came before low returns")
    search_ic: float | None = Field(description="Flattering: the signal was bred on these rows")
    search_ir: float = Field(description="The yearly information ratio on those rows")
    holdout_ic: float | None = Field(description="On the final rows, which the search never saw")
    holdout_ic_interval: tuple[float, float] | None = Field(
        description="All the candidates' intervals hold together, 95 times in 100"
    )
    holdout_ir: float
    verdict: Verdict
    reason: str


class SearchResult(Reply):
    tried: int | None = Field(None, description="How many distinct signals were scored")
    holdout_from: date | None = Field(None, description="The first held-out row")
    candidates: list[Candidate] = Field(
        default_factory=list, description="The fittest first; empty until the search is done"
    )


class Search(SearchResult, Job):
    request: SearchRequest


class SearchList(Page):
    searches: list[Search]
