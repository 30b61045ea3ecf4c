"""What a user may choose about a walk."""

from dataclasses import dataclass

from treecast.terms import Preset, Side


@dataclass(frozen=True)
class WalkSettings:
    """None stands for the default of the target's frequency."""

    preset: Preset = "calibrated"
    window: int | None = None
    bins: int = 3
    max_levels: int = 4
    refresh_every: int | None = None
    side: Side = "upside"
    min_similarity: float = 0.0
    delay: int | None = None  # None is 0, but leaves the check for a late signal on
    naive: float | None = None  # the consensus return, per year
