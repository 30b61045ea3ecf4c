"""Grinold and Kahn's warning about skill that is too good to be true."""

from collections.abc import Sequence

from treecast.contract.base import Notice
from treecast.core.arrays import Floats
from treecast.core.evaluation.verdicts import IMPLAUSIBLE_IC


def skill_warnings(names: Sequence[str], ics: Floats, combined_ic: float) -> list[Notice]:
    warnings = [
        Notice(
            code="implausible_ic",
            message=f"Source '{name}' has an IC of {ic:.3g}. One beyond {IMPLAUSIBLE_IC:.2f} "
            "usually comes from a faulty backtest or from inside information.",
        )
        for name, ic in zip(names, ics, strict=True)
        if abs(ic) > IMPLAUSIBLE_IC
    ]
    if not warnings and round(combined_ic, 9) > IMPLAUSIBLE_IC:
        message = (
            f"Together the sources reach an IC of {combined_ic:.3g}. One beyond "
            f"{IMPLAUSIBLE_IC:.2f} is rarely real: check their ICs and their correlation."
        )
        warnings.append(Notice(code="implausible_combined_ic", message=message))
    return warnings
