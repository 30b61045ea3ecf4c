"""The data services, called as the routes call them, on a clock that a test sets."""

import json
from datetime import datetime

from treecast.contract.observations import ObservationsQuery, Retraction, UploadQuery
from treecast.contract.series import SeriesDefinition
from treecast.services.ingest.uploads import ingest
from treecast.services.observations import reading, retracting
from treecast.services.series import defining, describing

FIELDS = ("series", "date", "value", "available_at")


def records(*rows):
    """A JSON upload of (series, date, value[, available_at]) tuples."""
    return {"observations": [dict(zip(FIELDS, row, strict=False)) for row in rows]}


def counts(reply):
    return tuple(reply[name] for name in ("inserted", "revised", "unchanged", "skipped"))


class Store:
    """`id` is the series that its methods work on."""

    def __init__(self, database, monkeypatch, id="x"):
        self.database, self.id = database, id
        self.at("2024-06-12T12:00:00Z")
        for module in ("treecast.store.series", "treecast.services.series.describing"):
            monkeypatch.setattr(f"{module}.database_now", lambda _: self.now)

    def at(self, instant):
        self.now = datetime.fromisoformat(instant)
        return self

    def upload(self, body, **query):
        receipt = ingest(self.database, body.encode(), "", UploadQuery(**query))
        return json.loads(receipt.answer)

    def send(self, rows, **query):
        """`rows` maps dates to values, or lists (date, value[, available_at])."""
        rows = rows.items() if isinstance(rows, dict) else rows
        return self.upload(json.dumps(records(*((self.id, *row) for row in rows))), **query)

    def read(self, **query):
        query = ObservationsQuery(**{"series": [self.id], **query})
        return json.loads(reading.list_observations(self.database, query))["observations"]

    def values(self, as_of=None):
        return {row["date"]: row["value"] for row in self.read(as_of=as_of)}

    def times(self):
        return {row["date"]: row["available_at"] for row in self.read()}

    def export(self, *ids):
        query = ObservationsQuery(series=list(ids or [self.id]), vintages="all")
        return reading.export_observations(self.database, query).decode()

    def retract(self, date):
        retracting.retract(self.database, Retraction(series=self.id, date=date))

    def define(self, **fields):
        return defining.put_series(self.database, self.id, SeriesDefinition(**fields))[0]

    def describe(self):
        return describing.get_series(self.database, self.id)
