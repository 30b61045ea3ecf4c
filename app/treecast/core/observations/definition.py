"""What a series is."""

from dataclasses import dataclass

from treecast.terms import Frequency, Kind, Unit


@dataclass(frozen=True)
class Definition:
    id: str
    kind: Kind
    frequency: Frequency
    unit: Unit
    publication_lag_days: int
