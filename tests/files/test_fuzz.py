"""Sound files in any form read rightly. Damaged ones are read or refused, and crash nothing."""

import csv
import io
import random
from contextlib import suppress
from datetime import date, timedelta

import numpy as np
import pytest

from tests.files.samples import parquet, read, reading, workbook
from tests.files.structure.test_tables import SURROUNDINGS
from tests.files.test_formats import DAYS, SHEET
from tests.files.test_layouts import TWO_SERIES
from treecast.errors import InvalidInput, TooLarge

TEXTS = [
    *TWO_SERIES.values(),
    *SURROUNDINGS.values(),
    "date,X_20200215,X_20200315\n2020-01-01,1,1\n2020-02-01,,2\n",
    "series,date,value,available_at\na,2020Q1,1,2020-05-01T10:00:00Z\na,2020Q2,retracted,\n",
    "Year,Q1,Q2,Q3,Q4\n2019,1,2,3,4\n",
]
PIECES = [
    *'\n\r,;\t"\0 .-%(é\ufeff',
    *("", "\n\n", "date", "value", "series", "year", "1e999", "9" * 30, "2020", "20201", "43861"),
    *("13/13/13", "1,234", "2020Q5", "Jan", "0000-00-00", "9999-12-31", "NaN", "available_at"),
]
OPTIONS = [
    *[{}] * 4,
    *({"series": "x"}, {"columns": ("a",)}, {"columns": ("",)}, {"table": 2}, {"missing": ("1",)}),
    *({"day_first": True}, {"decimal": "comma"}, {"date_column": "a"}, {"frequency": "annual"}),
]


def damaged_text(chance):
    text = chance.choice(TEXTS)
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(text) + 1)
        end = start + chance.choice([0, 0, 1, 4, 12, 40])
        piece = chance.choice([*PIECES, *chance.choice(TEXTS).splitlines(keepends=True)])
        text = text[:start] + piece + text[end:]
    return text.encode()


def damaged_bytes(content, chance):
    content = bytearray(content)
    for _ in range(chance.randint(1, 3)):
        content[chance.randrange(4, len(content))] = chance.randrange(256)
    return bytes(content)


def is_read(content, options):
    """Checks that it is either refused, or read into sound series."""
    with suppress(InvalidInput, TooLarge):
        result = reading(content, **options)
        result.report.model_dump_json()
        for series in result.series:
            assert len(series.dates) == len(series.values) == len(series.lines), content
            assert not np.isnat(series.dates).any(), content
            assert not np.isinf(series.values).any(), content
        return True
    return False


def test_damaged_text():
    chance = random.Random(0)
    assert 0 < sum(is_read(damaged_text(chance), chance.choice(OPTIONS)) for _ in range(400)) < 400


@pytest.mark.parametrize(
    ("content", "count"),
    [
        (parquet({"series": ["a", "b"], "date": DAYS, "value": [1.5, 2]}), 200),
        (workbook(Data=SHEET), 20),
    ],
    ids=["parquet", "workbook"],
)
def test_damaged_bytes(content, count):
    chance = random.Random(0)
    assert 0 < sum(is_read(damaged_bytes(content, chance), {}) for _ in range(count)) < count


def dressed_table(chance):
    """One table in a random mix of forms, and the series in it."""
    delimiter = chance.choice(",;\t|")
    marks = chance.choice([".", ".,", ",", ",.", ", "])
    date_form = chance.choice(
        ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d-%b-%y", "%b %d, %Y", "%Y%m%d"]
    )
    days = [date(2019, 12, 20) + timedelta(day) for day in range(chance.choice([1, 3, 40, 300]))]
    digits, scale = chance.randint(0, 4), chance.choice([1, 100, 100_000])
    series = {
        f"s{n}": [(str(day), round(chance.gauss(0, scale), digits)) for day in days]
        for n in range(chance.choice([1, 2, 30]))
    }

    def spelt(value):
        return f"{value:,.{digits}f}".translate({ord("."): marks[0], ord(","): marks[1:]})

    if chance.random() < 0.5 or len(series) > 2:
        rows = [[chance.choice(["date", "", "Stichtag"]), *series]]
        for index, day in enumerate(days):
            rows.append([f"{day:{date_form}}", *(spelt(own[index][1]) for own in series.values())])
    else:
        rows = [["series", "date", "value"]]
        for id, own in series.items():
            for day, (_, value) in zip(days, own, strict=True):
                rows.append([id, f"{day:{date_form}}", spelt(value)])
    above = chance.choice(
        [[], [["Rates, daily; in %"], []], [["Source:", "Bank"], ["As of:", "2024"]]]
    )
    below = chance.choice([[], [[], ["Notes: revised, see p. 3"]]])
    text = io.StringIO()
    quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(above + rows + below)
    doubtful = digits == 3 or (digits == 0 and len(marks) > 1)
    options = {"decimal": "point" if marks[0] == "." else "comma"} if doubtful else {}
    return text.getvalue(), options, series


def test_any_mix_of_forms_reads_as_its_table():
    chance = random.Random(0)
    for _ in range(80):
        text, options, series = dressed_table(chance)
        assert read(text, **options) == series, text[:500]
