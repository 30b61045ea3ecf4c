"""One share of the work done, over stages that each report their own."""

from collections.abc import Callable

Report = Callable[[float], None]


class Stages:
    """`total` is the sum of the weights of the stages to come."""

    def __init__(self, report: Report, total: float) -> None:
        self._report = report
        self._total = total
        self._begun = 0.0

    def begin(self, weight: float = 1) -> Report:
        before = self._begun
        self._begun += weight

        def report(share: float) -> None:
            self._report((before + weight * min(share, 1)) / self._total)

        report(0)
        return report
