"""What the fork server imports, so that each of its children starts at once."""

import gc
import os
from importlib import import_module

# Work is spread over processes; BLAS threads on top of them would only contend.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

# pyarrow would otherwise import pandas in the middle of the first upload.
import_module("pandas")
for module in (
    "forecasts.refresh",
    "ingest.uploads",
    "backtests.running",
    "panels.tables",
    "alphas.estimating",
    "alphas.combining",
):
    import_module(f"treecast.services.{module}")

gc.freeze()
