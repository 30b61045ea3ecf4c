"""The result of one walk, from which every forecast, fan and tree is a look-up."""

from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from treecast.contract.base import Notice
from treecast.contract.forecasts import Fan, Forecast, Skill
from treecast.contract.models import Tree
from treecast.core.forecasting import forecast as core
from treecast.terms import Preset


class Head(BaseModel):
    """All that a publication says beside its distributions."""

    model: str
    model_version: int
    target: str
    preset: Preset
    as_of: datetime
    late_at: datetime
    warnings: list[Notice]
    skill: dict[int, Skill]
    ids: dict[int, str] = {}  # by horizon; a replay is on no record, and has none


@dataclass(eq=False)
class Publication:
    head: Head
    distribution: bytes
    # A server keeps here the answers that it has written, so that they go when this does.
    answers: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def load(cls, head: bytes, distribution: bytes) -> "Publication":
        return cls(Head.model_validate_json(head), distribution)

    @cached_property
    def forecast(self) -> core.Forecast:
        return core.Forecast.from_bytes(self.distribution)

    def lateness(self, now: datetime) -> list[Notice]:
        return [self._target_late] if now >= self.head.late_at else []

    def reply(
        self, horizon: int, coverage: float, quantiles: Sequence[float], stale: Sequence[Notice]
    ) -> Forecast:
        summary = asdict(self.forecast.summary(horizon, coverage, quantiles))
        summary["quantiles"] = {repr(level): value for level, value in summary["quantiles"].items()}
        subject = self._subject(horizon, stale)
        return Forecast.model_validate({**subject, **summary, "skill": self.head.skill[horizon]})

    def fan(self, horizon: int, coverage: float, stale: Sequence[Notice]) -> Fan:
        self.forecast.require(horizon)
        steps = [
            asdict(self.forecast.summary(step, coverage, ())) for step in range(1, horizon + 1)
        ]
        return Fan.model_validate({**self._subject(horizon, stale), "steps": steps})

    def tree(self, stale: Sequence[Notice]) -> Tree:
        subject = self._subject(self.forecast.horizons[0], stale)
        return Tree.model_validate({**subject, **asdict(self.forecast.tree)})

    @cached_property
    def _target_late(self) -> Notice:
        return Notice(
            code="target_late",
            message=f"The last row of '{self.head.target}' is {self.forecast.origin}, and the next "
            "is overdue. This forecast looks ahead from that date, not from today.",
        )

    def _subject(self, horizon: int, stale: Sequence[Notice]) -> dict[str, Any]:
        return {
            **dict(self.head),
            "id": self.head.ids.get(horizon),
            "origin": self.forecast.origin,
            "horizon": horizon,
            "stale": bool(stale),
            "warnings": [*stale, *self.head.warnings],
        }


def notices_of(forecast: core.Forecast) -> list[Notice]:
    return [Notice(code=code, message=message) for code, message in forecast.warnings]
