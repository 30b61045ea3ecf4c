"""The fast columns against the definition: each row's vintage, worked out afresh by hand."""

import math
import statistics
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

from treecast.core.signals import columns
from treecast.core.signals.columns import SignalReader
from treecast.core.signals.history import History
from treecast.core.signals.recipes import Recipe, Step
from treecast.core.signals.rows import Rows

LATER = np.datetime64("2100-01-01", "us")


def vintage(history, instant):
    known = {}
    for day, at, value in zip(history.dates, history.available_at, history.values, strict=True):
        if at <= instant:
            known[day.item()] = float(value)
    return {day: value for day, value in known.items() if not math.isnan(value)}


def period_of(day, frequency):
    if frequency == "weekly":
        return day.toordinal() // 7  # Sunday to Saturday
    return (day.year * 12 + day.month - 1) // {"monthly": 1, "quarterly": 3}[frequency]


def ratio(top, bottom):
    return None if top is None or not bottom else top / bottom


def plain_step(step, own, other, at):
    now, then = own.get(at), own.get(at - step.periods)
    if step.op == "lag":
        return then
    if now is None:
        return None
    if step.op == "change":
        return None if then is None else now - then
    if step.op == "growth":
        return now / then - 1 if then else None
    if step.op == "minus":
        return now - other[at] if at in other else None
    if step.op == "over":
        return ratio(now, other.get(at))
    window = range(at - step.periods + 1, at + 1)
    held = [t for t in window if t in own and (step.op == "mean" or t in other)]
    if window[0] not in held or at not in held:
        return None
    if step.op == "mean":
        return statistics.fmean(own[t] for t in held)
    x, y = [own[t] for t in held], [other[t] for t in held]
    return statistics.correlation(x, y) if len(set(x)) > 1 and len(set(y)) > 1 else None


def mapped(step, own, other, periods):
    results = {at: plain_step(step, own, other, at) for at in periods}
    return {at: value for at, value in results.items() if value is not None}


def plain_signal(recipe, histories, instant):
    """A function from a date to the recipe's newest value up to it, in one vintage."""
    history = histories[recipe.series]
    known = vintage(history, instant)
    daily = history.frequency == "daily"
    period = {
        day: at if daily else period_of(day, history.frequency) for at, day in enumerate(known)
    }
    span = range(min(period.values()), max(period.values()) + 1) if known else ()
    values = {period[day]: value for day, value in known.items()}
    for step in recipe.steps:
        other = {}
        if step.other:
            theirs = histories[step.other.series]
            newest = plain_signal(step.other, histories, instant)
            weeks = history.frequency == theirs.frequency == "weekly"
            for day, at in period.items():
                value = newest(day + timedelta((5 - day.weekday()) % 7) if weeks else day)
                if value is not None:
                    other[at] = value
            if step.op == "correlation" and theirs.kind == "price" and not step.other.steps:
                other = mapped(Step("growth", 1), other, {}, span)
        values = mapped(step, values, other, span)

    def newest_up_to(limit):
        last = max((at for day, at in period.items() if day <= limit), default=None)
        recent = () if last is None else range(last, last - (10 if daily else 3), -1)
        return next((values[at] for at in recent if at in values), None)

    return newest_up_to


def plain_column(recipe, histories, days, as_of):
    bare = not recipe.steps or recipe.steps[0].op == "correlation"
    if bare and histories[recipe.series].kind == "price":
        recipe = replace(recipe, steps=(Step("growth", 1), *recipe.steps))
    ends = [min(day + np.timedelta64(86_399, "s"), as_of) for day in days]
    return np.array([plain_signal(recipe, histories, end)(date.max) for end in ends], dtype=float)


def random_history(random, name, frequency, span):
    """With gaps, values out of order, revisions, retractions and a rescaling, or some of them."""
    start = np.datetime64("2020-01-01") + random.integers(-span // 2, span // 4)
    if frequency in ("daily", "weekly"):
        days = start + np.arange(0, span * 3 // 2, 1 if frequency == "daily" else 7)
    else:
        months = np.arange("2019-01", "2022-01", {"monthly": 1, "quarterly": 3}[frequency], "M8[M]")
        days = months.astype("datetime64[D]") - 1
    days = days[random.random(len(days)) > random.choice([0, 0.15])][:70]
    kind = random.choice(["indicator", "price"])
    revising, lateness = random.choice([0, 0.1, 0.6]), random.choice([0, 2, span // 4])
    rescaled_at = start + random.integers(span) if random.random() < 0.3 else None
    entries = {}
    for day in days:
        hours = random.integers(-24, 24 * (lateness + 1))
        at = day + np.timedelta64(hours, "h")
        value = entries[day, at] = (
            0 if kind != "price" and random.random() < 0.1 else 1 + random.random()
        )
        while random.random() < revising:
            at = at + np.timedelta64(random.integers(1, 6 * span), "h")
            value = entries[day, at] = np.nan if random.random() < 0.25 else 1 + random.random()
        if rescaled_at is not None and at < rescaled_at and not np.isnan(value):
            entries[day, rescaled_at.astype("datetime64[h]")] = value / 4
    keys = sorted(entries)
    return History(
        id=name,
        kind=kind,
        frequency=frequency,
        unit="decimal",
        publication_lag_days=0,
        dates=np.array([day for day, _ in keys], "datetime64[D]"),
        available_at=np.array([at for _, at in keys], "datetime64[us]"),
        values=np.array([entries[key] for key in keys], float),
    )


def random_steps(random, count, ops):
    steps = []
    for op in random.choice(ops, count):
        if op in ("minus", "over", "correlation"):
            own_steps = random_steps(random, random.integers(2), ["change", "growth", "lag"])
            periods = int(random.integers(4, 8)) if op == "correlation" else 0
            steps.append(Step(op, periods, Recipe(random.choice(["b", "c"]), own_steps)))
        else:
            steps.append(Step(op, int(random.integers(1, 6))))
    return tuple(steps)


def random_case(seed):
    random = np.random.default_rng(seed)
    fast = random.random() < 0.6
    span = 60 if fast else 450
    frequencies = ["daily", "daily", "weekly"] if fast else ["weekly", "monthly", "quarterly"]
    histories = {n: random_history(random, n, random.choice(frequencies), span) for n in "abc"}
    days = np.datetime64("2020-01-01") + np.sort(random.choice(span, 30, replace=False))
    as_of = LATER if seed % 2 else (days[-1] + np.timedelta64(9, "h")).astype("datetime64[us]")
    steps = random_steps(random, random.integers(3), ["change", "growth", "lag", "minus", "over"])
    # Last, as a later division could hinge on whether their rounding left an exact zero.
    steps += random_steps(random, random.integers(2), ["mean", "correlation"])
    steps += random_steps(random, random.integers(2), ["change", "lag", "mean", "minus"])
    return Recipe("a", steps), histories, days, as_of


def column(recipe, histories, days, as_of):
    return SignalReader(histories, Rows(days, "daily", as_of)).column(recipe)


def test_the_fast_column_equals_the_plain_one():
    filled = 0
    for seed in range(250):
        case = random_case(seed)
        expected = plain_column(*case)
        np.testing.assert_allclose(column(*case).values, expected, 1e-8, 1e-9, err_msg=str(seed))
        filled += np.isfinite(expected).sum()
    assert filled > 250 * 30 / 2


@pytest.mark.parametrize("tape_length", [columns.TAPE_LENGTH, 40])
def test_later_data_changes_no_bit_of_an_earlier_cell(monkeypatch, tape_length):
    for seed in range(100):
        recipe, histories, days, _ = random_case(seed)
        whole = column(recipe, histories, days, LATER)
        kept = 5 + seed % 20
        end = days[kept - 1] + np.timedelta64(86_399, "s")
        earlier = {
            name: replace(
                each,
                dates=each.dates[each.available_at <= end],
                values=each.values[each.available_at <= end],
                available_at=each.available_at[each.available_at <= end],
            )
            for name, each in histories.items()
        }
        with monkeypatch.context() as patch:
            patch.setattr(columns, "TAPE_LENGTH", tape_length)
            then = column(recipe, earlier, days[:kept], LATER)
        np.testing.assert_array_equal(then.values, whole.values[:kept])
        np.testing.assert_array_equal(then.stopped, whole.stopped[:kept])
