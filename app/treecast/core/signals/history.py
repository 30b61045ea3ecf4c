"""Everything that was ever known of one series, and when."""

from dataclasses import dataclass

from treecast.core.arrays import Dates, Floats, Instants
from treecast.terms import Frequency, Kind, Unit


@dataclass(frozen=True)
class History:
    """One entry per first value, revision or retraction, sorted by date and then by time.

    Corrections are already applied, and no two entries share a date and an instant.
    """

    id: str
    kind: Kind
    frequency: Frequency
    unit: Unit
    publication_lag_days: int
    dates: Dates
    available_at: Instants
    values: Floats  # as sent; NaN retracts the date's value
