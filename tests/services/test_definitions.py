from treecast.contract.models import ModelDefinition
from treecast.services.definitions import own_signals


def test_a_signal_is_the_targets_own_only_if_it_reads_nothing_else():
    signals = [
        "other",
        "index",
        {"name": "trend", "series": "index", "steps": [{"op": "mean", "periods": 5}]},
        {"name": "echo", "model": "arima", "order": [1, 0, 0]},
        {"name": "spread", "series": "index", "steps": [{"op": "minus", "series": "other"}]},
        {"name": "on_trend", "model": "kalman", "inputs": ["trend"]},
        {"name": "on_both", "model": "kalman", "inputs": ["trend", "other"]},
    ]
    definition = ModelDefinition.model_validate({"target": "index", "signals": signals})
    assert own_signals(definition) == {"index", "trend", "echo", "on_trend"}
