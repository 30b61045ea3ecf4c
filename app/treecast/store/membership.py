"""`column IN (…)` for any number of values."""

from collections.abc import Collection
from typing import Any

import sqlalchemy as sa


def among(column: sa.ColumnElement[Any], values: Collection[Any]) -> sa.ColumnElement[bool]:
    # Both databases cap the parameters of a statement, so SQLAlchemy quotes the values into it.
    return column.in_(sa.bindparam(None, list(values), column.type, literal_execute=True))
