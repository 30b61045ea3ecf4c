"""The ways in which a date is spelt, as patterns over lower-case text."""

import re

import pyarrow as pa

from treecast.core.arrays import Bools
from treecast.files.cells import matches

NO_DATE = "is not a date. Write it as 2024-12-31, 2024-12, 2024Q4 or 2024."

# In English, German, French, Spanish, Italian, Dutch and Portuguese.
_MONTH_NAMES = (
    "jan january januar jän janv janvier ene enero gen gennaio januari janeiro",
    "feb february februar févr fév février febrero febbraio februari fev fevereiro",
    "mar march mär märz mrz mars marzo mrt maart março",
    "apr april avr avril abr abril aprile",
    "may mai mayo mag maggio mei maio",
    "jun june juni juin junio giu giugno junho",
    "jul july juli juil juillet julio lug luglio julho",
    "aug august août ago agosto augustus",
    "sep sept september septembre septiembre set settembre setembro",
    "oct october okt oktober octobre octubre ott ottobre out outubro",
    "nov november novembre noviembre novembro",
    "dec december dez dezember déc décembre dic diciembre dicembre dezembro",
)
MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_YEAR = r"(?P<year>\d{4})"
_ANY_YEAR = r"'?(?P<year>\d{4}|\d\d)"
_LIKELY_YEAR = r"(?P<year>1[5-9]\d\d|2[01]\d\d)"
_MONTH = r"(?P<month>\d\d?)"
_NAME = rf"(?P<name>{'|'.join(MONTHS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_QUARTER = r"(?P<quarter>\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_GAP = r"(?:[-/. ]|[.,] )"
_TIME = r"(?P<time>(?:t|,? +)\d\d?:?\d\d[-+:.,/ \w]*)?"
_WHOLE = r"(?:\.0+)?"

# `first` and `second` are a day and a month in either order. `part` is a month or a quarter.
SPELT = (
    rf"{_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}\.?{_TIME}",
    rf"(?P<first>\d\d?){_GAP}(?P<second>\d\d?){_GAP}{_ANY_YEAR}{_TIME}",
    rf"\d{{4}}-\d\d-\d\d/{_YEAR}-{_MONTH}-{_DAY}",
    rf"{_YEAR}[-/:](?P<part>\d\d?)",
    rf"{_YEAR}[-: ]?m{_MONTH}",
    rf"{_YEAR}[-/:. ]?[qtk]0?{_QUARTER}",
    rf"[qt]{_QUARTER}[-/ ]?{_ANY_YEAR}",
    rf"{_QUARTER}q[- ]?{_ANY_YEAR}",
    rf"{_YEAR}[- ]?w(?P<week>\d\d?)",
    rf"{_MONTH}[-/]{_YEAR}",
    rf"{_YEAR} \[yr\d+\]",
    rf"{_YEAR}年 ?{_MONTH}月(?: ?{_DAY}日)?",
    rf"{_WEEKDAY}{_DAY}{_GAP}?{_NAME}{_GAP}?{_ANY_YEAR}{_TIME}",
    rf"{_WEEKDAY}{_NAME}{_GAP}?{_DAY}(?:{_GAP}|,){_ANY_YEAR}{_TIME}",
    rf"{_YEAR}{_GAP}?{_NAME}(?:{_GAP}?{_DAY})?",
    rf"{_NAME}{_GAP}?{_ANY_YEAR}",
)
# These are numbers as well, so they count only where a date is expected.
BARE = (
    rf"{_LIKELY_YEAR}(?P<month>\d\d)(?P<day>\d\d){_WHOLE}{_TIME}",
    rf"{_LIKELY_YEAR}(?P<month>\d\d){_WHOLE}",
    rf"{_LIKELY_YEAR}{_WHOLE}",
    rf"{_LIKELY_YEAR}\.(?P<part>\d\d?)",
    rf"(?P<month>[01]\d)\.{_LIKELY_YEAR}",
)
# These count only if the whole column is written so.
NUMBERED_QUARTER = r"(?:1[5-9]|20)\d\d[1-4]"
SERIAL_DAY = r"[1-6]\d{4}(?:\.\d+)?"
UNIX_TIME = r"\d{9,10}(?:000)?|1\d{12}"


def _any_of(*forms: str) -> str:
    return "(?i)" + re.sub(r"\?P<\w+>", "?:", "|".join(forms))


_SPELT = _any_of(*SPELT)
_LIKELY = _any_of(*SPELT, *BARE, NUMBERED_QUARTER)
_POSSIBLE = _any_of(*SPELT, *BARE, SERIAL_DAY, UNIX_TIME)


def spelt_as_dates(text: pa.Array) -> Bools:
    """The cells that can be nothing but dates."""
    return matches(text, _SPELT)


def likely_dates(text: pa.Array) -> Bools:
    """Those, and numbers that start with a year."""
    return matches(text, _LIKELY)


def possible_dates(text: pa.Array) -> Bools:
    """Those, and counts of days or seconds."""
    return matches(text, _POSSIBLE)
