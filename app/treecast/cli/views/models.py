"""Models, their versions and their signals."""

from rich.console import Console
from rich.text import Text

from treecast.cli.views.layout import facts, plain, show_table, show_warnings
from treecast.contract.models import Model, ModelList, ModelVersion, Signal, VersionList
from treecast.contract.steps import PairStep, PeriodStep, SeriesSignal, Step

_SUMMARY = ["Target", "Preset", "Horizons", ">Signals"]
_STATUS_STYLES = {"ready": "green", "pending": "yellow", "failed": "red"}


def show_models(console: Console, listed: ModelList) -> None:
    rows = [(each.id, each.version, *_summary(each), _status(each)) for each in listed.models]
    empty = "No models yet: `treecast models apply FILE` defines one."
    show_table(console, ["Model", ">Version", *_SUMMARY, "Status"], rows, empty)


def show_versions(console: Console, listed: VersionList) -> None:
    rows = [
        (each.version, f"{each.created_at:%Y-%m-%d %H:%M}", *_summary(each), _settings(each))
        for each in listed.versions
    ]
    show_table(console, [">Version", "Made (UTC)", *_SUMMARY, "Settings"], rows)


def show_model(console: Console, model: Model) -> None:
    heading = Text.assemble(plain(model.id, "bold"), f", version {model.version}  ", _status(model))
    console.print(heading, end="\n\n")
    labels = ("Target", "Preset", "Horizons")
    console.print(
        facts([*zip(labels, _summary(model), strict=False), ("Settings", _settings(model))])
    )
    console.print()
    rows = [
        (name, recipe(signal)) for name, signal in zip(_names(model), model.signals, strict=True)
    ]
    show_table(console, ["Signal", "Made from"], rows, "It has no signals.")
    show_warnings(console, [model.error] if model.error else [])


def recipe(signal: Signal) -> str:
    if isinstance(signal, str):
        return signal
    if isinstance(signal, SeriesSignal):
        return " | ".join([signal.series, *map(_step, signal.steps)])
    options = signal.model_dump(exclude={"name", "model"}, exclude_defaults=True)
    return f"{signal.model}({_assignments(options)})"


def _step(step: Step) -> str:
    if isinstance(step, PeriodStep):
        return f"{step.op} {step.periods}"
    other = " | ".join([step.series, *map(_step, step.steps)])
    other = f"({other})" if step.steps else other
    return (
        f"{step.op} {other}" if isinstance(step, PairStep) else f"{step.op} {other} {step.periods}"
    )


def _names(model: ModelVersion) -> list[str]:
    return [signal if isinstance(signal, str) else signal.name for signal in model.signals]


def _summary(model: ModelVersion) -> tuple[object, ...]:
    return model.target, model.preset, ", ".join(map(str, model.horizons)), len(model.signals)


def _settings(model: ModelVersion) -> str:
    return _assignments(model.settings.model_dump(exclude_defaults=True)) or "default"


def _assignments(options: dict[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in options.items())


def _status(model: Model) -> Text:
    return plain(model.status, _STATUS_STYLES[model.status])
