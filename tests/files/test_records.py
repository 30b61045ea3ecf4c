import numpy as np
import pytest

from treecast.errors import InvalidInput
from treecast.files.records import read_records


def test_records_are_grouped_by_id_and_numbered_from_one():
    dates = ["2020-01", "2024-03-01T00:00:00+05:30", "2020-02-29"]
    a, b = read_records(["A", "b", "a"], dates, np.arange(3.0), [None, "2024-03-02", None])
    assert (a.id, a.lines.tolist(), a.values.tolist()) == ("a", [1, 3], [0, 2])
    assert (a.frequency_hint, b.frequency_hint) == ("monthly", None)
    assert (str(b.dates[0]), str(b.available_at[0])) == ("2024-03-01", "2024-03-02T23:59:59.000000")


@pytest.mark.parametrize(
    ("id", "date"), [("a", "2020-13-01"), ("a", ""), ("a", "\0"), ("?", "2020-01-01")]
)
def test_a_bad_record_is_named(id, date):
    with pytest.raises(InvalidInput) as caught:
        read_records(["a", id], ["2020-01-02", date], np.ones(2))
    assert caught.value.errors[0]["row"] == 2


def test_a_lone_surrogate_is_refused():
    with pytest.raises(InvalidInput, match="Unicode"):
        read_records(["\ud800"], ["2020-01-02"], np.ones(1))
