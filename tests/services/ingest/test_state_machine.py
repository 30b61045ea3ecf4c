"""Any sequence of writes gives the answers of a plain model that takes one row at a time."""

import calendar
from copy import deepcopy
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import count

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from tests.support.observations import Store, counts
from treecast.errors import Conflict, NotFound

START = datetime(2024, 3, 20, 12, tzinfo=UTC)
FOREVER = datetime(9000, 1, 1, tzinfo=UTC)
DATES = st.sampled_from([date(2024, 1, 8), date(2024, 2, 16), date(2024, 3, 12)])
# No two pairs of these have one ratio, so no upload is a rescaling.
VALUES = st.sampled_from([3.0, 10.0, 70.0, 1100.0])
INSTANTS = st.sampled_from([START + timedelta(days, 60) for days in (-60, -25, -3, 9, 45)])


def period_end(day, frequency):
    if frequency == "monthly":
        return day.replace(day=calendar.monthrange(day.year, day.month)[1])
    while frequency == "weekly" and day.weekday() not in (4, 5):
        day += timedelta(1)
    return day


@dataclass
class Entry:
    value: float | None
    received: datetime
    stated: datetime | None = None
    first: bool = False
    next: bool = False


class PlainSeries:
    def __init__(self, frequency, lag):
        self.frequency, self.lag = frequency, lag
        self.entries = {}
        self.ever = []

    def key(self, day):
        return period_end(day, "monthly") if self.frequency == "monthly" else day

    def time(self, day, entry):
        if not entry.first:
            return entry.stated or entry.received
        due_on = period_end(day, self.frequency) + timedelta(self.lag)
        due = datetime.combine(due_on, time(23, 59, 59), UTC)
        if entry.next and self.frequency != "daily" and entry.received - due <= timedelta(30):
            return entry.received
        return min(due, entry.received)

    def vintages(self, day):
        return dict(sorted({self.time(day, e): e for e in self.entries.get(day, [])}.items()))

    def in_force(self, day, instant):
        known = [(at, entry) for at, entry in self.vintages(day).items() if at <= instant]
        return known[-1] if known else (None, None)

    def as_of(self, instant):
        found = [(day, *self.in_force(day, instant)) for day in sorted(self.entries)]
        return [(day, entry.value, at) for day, at, entry in found if entry and entry.value]

    def upload(self, rows, now, correct):
        """The counts, or None for an old file."""
        stored, ever = set(self.entries), list(self.ever)
        standing = [day for day, _, _ in self.as_of(FOREVER)] or stored
        inserted = revised = unchanged = 0
        reverts, last_row = [], {}
        for day, value, stated in sorted(rows, key=lambda row: (row[0], row[2] or now)):
            day, instant = self.key(day), stated or now
            since, held = self.in_force(day, instant)
            # Of an upload's rows, only the first that a stored entry covers can correct it.
            covered = day in last_row and since is not None and since <= last_row[day]
            last_row[day] = instant
            if held and held.value == value:
                unchanged += 1
                continue
            inserted += day not in self.entries
            revised += day in self.entries
            if day in stored and not stated and not correct:
                reverts.append(any(old[:2] == (day, value) and old[2] <= now for old in ever))
            if correct and held and not covered:
                held.value = value
                self.ever.append((day, value, instant))
                continue
            alone = sum(self.key(row[0]) == day for row in rows) == 1
            first = not stated and day not in stored and alone
            is_next = bool(standing) and day > max(standing)
            self.entries.setdefault(day, []).append(Entry(value, now, stated, first, is_next))
            self.ever.append((day, value, instant))
        return None if reverts and all(reverts) else (inserted, revised, unchanged, 0)

    def retract(self, day, now):
        day = self.key(day)
        _, held = self.in_force(day, now)
        added = [Entry(None, now)] if held and held.value else []
        added += [
            Entry(None, now, at) for at, e in self.vintages(day).items() if at > now and e.value
        ]
        if added:
            self.entries[day] += added
        return bool(added)


def parsed(rows):
    return [
        (date.fromisoformat(r["date"]), r["value"], datetime.fromisoformat(r["available_at"]))
        for r in rows
    ]


def test_the_store_agrees_with_a_plain_model(database, monkeypatch):
    store, numbers = Store(database, monkeypatch), count()

    class Machine(RuleBasedStateMachine):
        @initialize(frequency=st.sampled_from(["monthly", "weekly", "daily"]))
        def create(self, frequency):
            store.id, store.now = f"s{next(numbers)}", START
            store.define(frequency=frequency, publication_lag_days=10)
            self.plain = PlainSeries(frequency, 10)
            store.now += timedelta(seconds=1)

        @rule(
            rows=st.lists(
                st.tuples(DATES, VALUES, st.none() | INSTANTS),
                min_size=1,
                max_size=4,
                unique_by=lambda row: (row[0], row[2]),
            ),
            on_conflict=st.sampled_from(["revise", "revise", "correct"]),
            dry_run=st.sampled_from([False, False, False, True]),
        )
        def upload(self, rows, on_conflict, dry_run):
            after = deepcopy(self.plain)
            expected = after.upload(rows, store.now, on_conflict == "correct")
            sent = [(str(day), value, at and at.isoformat()) for day, value, at in rows]
            if expected is None:
                with pytest.raises(Conflict, match="old file"):
                    store.send(sent, on_conflict=on_conflict, dry_run=dry_run)
            else:
                reply = store.send(sent, on_conflict=on_conflict, dry_run=dry_run)
                assert counts(reply) == expected
                assert reply["series"][0]["count"] == len(after.as_of(FOREVER))
                self.plain = self.plain if dry_run else after
            store.now += timedelta(seconds=1)

        @rule(day=DATES, value=VALUES, days=st.sampled_from([0, 4, 25]))
        def send_one_later(self, day, value, days):
            store.now += timedelta(days)
            self.upload([(day, value, None)], "revise", dry_run=False)

        @rule(day=DATES)
        def retract(self, day):
            if self.plain.retract(day, store.now):
                store.retract(day)
            else:
                with pytest.raises(NotFound):
                    store.retract(day)
            store.now += timedelta(seconds=1)

        @rule(lag=st.sampled_from([0, 10, 40]))
        def change_lag(self, lag):
            self.plain.lag = store.define(publication_lag_days=lag).publication_lag_days
            store.now += timedelta(seconds=1)

        @rule(instant=INSTANTS)
        def read_as_of(self, instant):
            assert parsed(store.read(as_of=instant)) == self.plain.as_of(instant)

        @invariant()
        def reads_agree(self):
            assert parsed(store.read()) == self.plain.as_of(store.now)
            assert parsed(store.read(vintages="all")) == [
                (day, entry.value, at)
                for day in sorted(self.plain.entries)
                for at, entry in self.plain.vintages(day).items()
            ]
            assert store.describe().count == len(self.plain.as_of(FOREVER))

    run_state_machine_as_test(Machine, settings=settings(max_examples=30, stateful_step_count=20))
