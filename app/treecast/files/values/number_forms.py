"""The ways in which a number, or the lack of one, is spelt."""

import re

import pyarrow as pa

from treecast.core.arrays import Bools
from treecast.files.cells import matches

SPACES = "'’ \u00a0\u202f\u2009"
"""What groups thousands whichever the decimal mark is."""

_EXPONENT = r"(?:[eE][-+]?\d+)?"
_MINUS = "[-−–]"
_SYMBOL = r"[A-Z]{0,2}\$|[€£¥₹₩₽]"
_CODE = "USD|EUR|GBP|CHF|JPY"
_CURRENCY = f"(?:{_SYMBOL}|(?:{_CODE}) )"  # EUR1 is a name.
_SPACE = "[ \u00a0\u202f]*"
SCALES = {"k": "e3", "K": "e3", "M": "e6", "mn": "e6", "B": "e9", "bn": "e9", "T": "e12"}


def _number(decimal: str, thousands: str) -> str:
    group = f"[{thousands}{SPACES}]"
    # The last alternative is India's 12,34,567.
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    return rf"[-+]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+){_EXPONENT}"


WITH_POINT = _number(".", ",")
WITH_COMMA = _number(",", ".")
DECORATED = (
    rf"(?:{_CURRENCY}{_SPACE})?(?P<before>\(|{_MINUS}|\+)?{_SPACE}(?:{_CURRENCY}{_SPACE})?"
    rf"(?P<digits>[.,]?\d(?:[\d.,{SPACES}]*\d)?{_EXPONENT})"
    rf"(?P<scale>{'|'.join(SCALES)})?{_SPACE}(?:(?P<percent>%)|{_SYMBOL}|{_CODE})?"
    rf"(?P<after>\)|{_MINUS})?"
)
STATUS_FLAG = r" [bcdefnprsuz]{1,3}$"
"""The letters that statistical offices put after a value: provisional, estimated, a break."""

MISSING = (
    r"(?i)|\.{1,3}|[-–—]{1,3}|…|:|n[./]?[ad]\.?|nc|nan|nat|<na>|null|none|\\n|#n/?a( .*)?|#nv"
    r"|no data|missing"
)
_ANY_NUMBER = re.sub(r"\?P<\w+>", "?:", rf"{DECORATED}(?: [a-z]{{1,3}})?|[-+]?\d+\.")


def number_like(text: pa.Array) -> Bools:
    return matches(text, _ANY_NUMBER)


def missing_like(text: pa.Array) -> Bools:
    return matches(text, MISSING)
