import numpy as np
import pytest

from tests.support.observations import counts
from treecast.errors import Conflict, NotFound

LATER = "2024-07-01T00:00:00Z"
LATEST = "2024-08-01T00:00:00Z"


def test_each_as_of_gives_the_vintage_of_its_day(store):
    vintages = [("2020-01", 103, "2020-03-15"), ("2020-01", 100, "2020-02-15")]
    assert counts(store.send(vintages)) == (1, 1, 0, 0)
    assert store.values("2020-02-10") == {}
    assert store.values("2020-02-20") == {"2020-01-31": 100}
    assert store.values("2020-03-20") == {"2020-01-31": 103}
    assert counts(store.send(vintages)) == (0, 0, 2, 0)


def test_a_correction_takes_the_mistakes_place_and_leaves_a_trace(store):
    store.send([("2020-01", 1000, "2020-02-15"), ("2020-01", 1030, "2020-03-15")])
    store.at(LATER).send({"2020-01": 103}, on_conflict="correct")
    store.at(LATEST).send({"2020-01": 100}, on_conflict="correct", available_at="2020-02-20")
    assert [(row["value"], row["available_at"][:10]) for row in store.read(vintages="all")] == [
        (100, "2020-02-15"),
        (103, "2020-03-15"),
    ]
    audit = store.read(vintages="audit")
    assert [(row["value"], row["correction"], row["received_at"][:10]) for row in audit] == [
        (1000, False, "2024-06-12"),
        (1030, False, "2024-06-12"),
        (103, True, "2024-07-01"),
        (100, True, "2024-08-01"),
    ]


def test_last_months_file_does_not_undo_a_revision(store):
    old = {"2020-01": 100, "2020-02": 101}
    store.send(old)
    store.at(LATER).send({"2020-02": 104, "2020-03": 105})
    for stale in (old, {**old, "2020-04": 106}):
        with pytest.raises(Conflict, match="`available_at`") as refusal:
            store.at(LATEST).send(stale)
        assert [error["row"] for error in refusal.value.errors] == [2]
    assert store.values()["2020-02-29"] == 104
    assert counts(store.send(old, available_at=LATEST)) == (0, 1, 1, 0)
    assert store.values()["2020-02-29"] == 101


def test_a_value_may_return_to_an_earlier_one_beside_real_news(store):
    store.upload(f"date,{store.id},{store.id}_b\n2020-01,4.1,7\n")
    store.upload(f"date,{store.id},{store.id}_b\n2020-01,4.2,7\n")
    reply = store.upload(f"date,{store.id},{store.id}_b\n2020-01,4.1,8\n")
    assert (reply["revised"], reply["warnings"][0]["code"]) == (2, "reverted")


def test_real_news_does_not_let_another_column_return_to_its_old_base(store):
    header = f"date,{store.id},{store.id}_b\n"
    store.upload(header + "2020-01,100,1\n2020-02,104,1\n2020-03,112,1\n")
    store.upload(header + "2020-01,25,1\n2020-02,26,1\n2020-03,28,1\n")
    with pytest.raises(Conflict, match="old file"):
        store.upload(header + "2020-02,104,1\n2020-03,112,1\n")
    with pytest.raises(Conflict, match="two bases"):
        store.upload(header + "2020-02,104,1\n2020-03,112,2\n")


def test_a_retraction_is_on_the_record_and_an_old_file_does_not_undo_it(store):
    rows = {"2020-01": 1, "2020-02": 2}
    store.send(rows)
    store.at(LATER).retract("2020-02-01")
    assert store.values() == {"2020-01-31": 1}
    assert store.values("2024-06-30") == {"2020-01-31": 1, "2020-02-29": 2}
    assert str(store.describe().last) == "2020-01-31"
    assert store.read(vintages="all")[-1]["retracted"]
    with pytest.raises(NotFound):
        store.retract("2020-02-01")
    with pytest.raises(Conflict, match="retracted"):
        store.send(rows)


@pytest.fixture
def closes():
    """Ten years of a share's closes, to the cent, and five days more."""
    days = np.busday_offset("2014-01-02", np.arange(2525)).astype(str).tolist()
    prices = 400 * np.exp(np.random.default_rng(0).normal(0, 0.01, len(days)).cumsum())
    return list(zip(days, prices.round(2).tolist(), strict=True))


def scaled(rows, factor, decimals=2):
    return [(day, round(value * factor, decimals)) for day, value in rows]


def worst_return(values):
    prices = np.array(list(values.values()))
    return (prices[1:] / prices[:-1] - 1).min()


def test_a_split_needs_the_full_history_and_then_shows_in_no_return(store, closes):
    store.send(closes[:2520], kind="price")
    with pytest.raises(Conflict, match="full history, from 2014-01-02"):
        store.at(LATER).send(scaled(closes[-250:], 0.25))
    reply = store.send(scaled(closes[:-1], 0.25))
    assert counts(reply) == (4, 2520, 0, 0)
    assert [warning["code"] for warning in reply["warnings"]] == ["rescaled"]
    store.at(LATEST).send(scaled(closes[-1:], 0.25))
    assert store.values("2024-06-30") == dict(closes[:2520])
    for instant in (LATER, LATEST):
        assert len(store.values(instant)) > 2520
        assert worst_return(store.values(instant)) > -0.1


@pytest.mark.parametrize(
    "omit",
    [
        lambda rows: scaled(rows[-250:-30], 0.997) + rows[-30:],  # a dividend
        lambda rows: scaled(rows[-4:], 0.997),
        lambda rows: scaled(rows[-2:], 10),
        lambda rows: scaled(rows[:100] + rows[101:], 0.25),
        lambda rows: scaled(rows[:-10], 0.25),
    ],
)
@pytest.mark.parametrize("on_conflict", ["revise", "correct"])
def test_no_rescaling_leaves_a_stored_date_on_the_old_base(store, closes, omit, on_conflict):
    level = [(day, round(100 + index / 10, 2)) for index, (day, _) in enumerate(closes)]
    store.send(level, kind="price")
    with pytest.raises(Conflict, match="two bases"):
        store.send(omit(level), on_conflict=on_conflict)


def test_one_stored_close_is_enough_to_show_a_split(store, closes):
    store.send(closes[:50], kind="price")
    with pytest.raises(Conflict, match="full history"):
        store.at(LATER).send(scaled(closes[49:52], 0.25))
    assert counts(store.send(scaled(closes[49:52], 1.02))) == (2, 1, 0, 0)
    # A slip in the last close, and its repair by the next download.
    assert store.at(LATEST).send(scaled(closes[52:53], 10))["inserted"] == 1
    assert counts(store.send(closes[52:54], on_conflict="correct")) == (1, 1, 0, 0)


def test_a_stretch_on_the_wrong_base_can_be_repaired(store, closes):
    store.send(closes[:50] + scaled(closes[50:60], 100) + closes[60:80], kind="price")
    assert counts(store.send(closes[50:60], on_conflict="correct")) == (0, 10, 0, 0)
    assert store.values("2015-01-01") == dict(closes[:80])


def test_a_correction_rescales_a_whole_vintage_but_not_a_part_of_one(store, closes):
    store.send(closes[:50], kind="price")
    store.at(LATER).send(scaled(closes[:50], 100))
    assert store.send(closes[:50], on_conflict="correct")["revised"] == 50
    store.at(LATEST).send([(closes[49][0], 123.45)])
    with pytest.raises(Conflict, match="older vintages"):
        store.send(scaled(closes[:50], 0.25), on_conflict="correct")


def test_a_rebased_index_has_its_new_months_on_no_day_beside_the_old_base(store):
    months = [(f"2020-{month:02}", 100 + 1.3 * month) for month in range(1, 13)]
    store.send(months[1:-1])
    store.at(LATER).send(scaled(months, 0.9, decimals=1))
    assert set(store.times().values()) == {LATER}
    assert len(store.values("2024-06-30")) == 10


@pytest.mark.parametrize(("factor", "refused"), [(0.9, True), (0.99, False)])
def test_a_rebasing_is_noticed_among_the_revisions_that_come_with_it(store, factor, refused):
    months = [(f"2020-{month:02}", 100.1234 + month) for month in range(1, 13)]
    store.send(months)
    noise = np.random.default_rng(0).normal(1, 0.003, 8)
    revised = [(day, value * by) for (day, value), by in zip(months[4:], noise, strict=True)]
    if refused:
        with pytest.raises(Conflict, match="full history"):
            store.send(scaled(revised, factor, decimals=4))
    else:
        assert store.send(scaled(revised, factor, decimals=4))["revised"] == 8


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ([136_899, 136_700, 136_597], [136_699, 136_500, 136_397]),
        ([100, 101, 102], [103, 104, 105]),
        ([4.1, 4.2, 4.0], [4.3, 4.4, 4.2]),
        ([5.25, 5.25, 5.25], [5.5, 5.5, 5.5]),
        ([1, -2, 0], [-1, 2, 0]),
        ([1e308, 1e-308, 1], [1e-308, 1e308, 1]),
    ],
)
def test_ordinary_revisions_are_no_rescaling(store, old, new):
    months = ["2020-02", "2020-03", "2020-04"]
    store.send({"2020-01": old[0], **dict(zip(months, old, strict=True))})
    assert store.send(dict(zip(months, new, strict=True)))["warnings"] == []
