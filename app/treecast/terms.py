"""The closed vocabularies that the core and the API share."""

from typing import Literal

Frequency = Literal["daily", "weekly", "monthly", "quarterly", "annual"]
Kind = Literal["indicator", "price", "return"]
Unit = Literal["decimal", "percent"]
Preset = Literal["calibrated", "paper"]
Side = Literal["upside", "downside"]
Op = Literal["change", "growth", "mean", "lag", "minus", "over", "correlation"]
Verdict = Literal["too_few", "no_evidence", "skill", "negative", "suspicious"]
Baseline = Literal["historical", "no_signals", "level_0", "garch"]
Scope = Literal["read", "write", "admin"]
JobKind = Literal["backtest", "search"]
JobStatus = Literal["queued", "running", "done", "failed", "cancelled"]
