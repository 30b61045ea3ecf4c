"""The closed vocabularies that the core, the API and its clients share."""

from typing import Literal

Frequency = Literal["daily", "weekly", "monthly", "quarterly", "annual"]
Kind = Literal["indicator", "price", "return"]
Unit = Literal["decimal", "percent"]
OnConflict = Literal["revise", "correct"]
DecimalMark = Literal["point", "comma"]
Delimiter = Literal["comma", "semicolon", "tab", "pipe"]
Preset = Literal["calibrated", "paper"]
Side = Literal["upside", "downside"]
Op = Literal["change", "growth", "mean", "lag", "minus", "over", "correlation"]
Verdict = Literal["too_few", "no_evidence", "skill", "negative", "suspicious"]
Baseline = Literal["historical", "no_signals", "level_0", "garch"]
Scope = Literal["read", "write", "admin"]
JobKind = Literal["backtest", "search"]
JobStatus = Literal["queued", "running", "done", "failed", "cancelled"]

# In a file, the value that withdraws an observation.
RETRACTED = "retracted"
