"""What a user should know before acting on a forecast."""

from treecast.core.arrays import Floats
from treecast.core.forecasting.needs import Needs
from treecast.core.tree.snapshot import Tree
from treecast.terms import Preset


def warnings_of(preset: Preset, recent: Floats, tree: Tree, needs: Needs) -> list[tuple[str, str]]:
    """Each a code and a message. `recent` are the target's last returns."""
    warnings = [
        ("signal_excluded", f"Signal '{left.signal}' is left out: {left.reason}.")
        for left in tree.excluded
    ]
    if not tree.path:
        warnings.append(("no_signals", "No signal is usable, so the forecast is unconditional."))
    warnings += [
        ("short_history", f"Not forecast yet: {needs.shortfall(horizon)}.")
        for horizon in needs.horizons
        if horizon not in needs.met
    ]
    if (zeros := int((recent == 0).sum())) > len(recent) / 2:
        message = (
            f"{zeros} of the target's last {len(recent)} returns are exactly zero, so its "
            "intervals may not hold. Load it at the frequency at which it is really priced."
        )
        warnings.append(("flat_target", message))
    if preset == "paper":
        message = (
            "The paper preset's intervals are too narrow, as its deeper levels hold few returns. "
            "Use the calibrated preset for anything but study."
        )
        warnings.append(("narrow_intervals", message))
    return warnings
