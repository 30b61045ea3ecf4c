"""Series and their observations."""

import sqlalchemy as sa

from treecast.store.schema.base import Serial, UtcDateTime, metadata

# Ordered as Python orders them, whatever the database's locale: rows are locked in this order.
SeriesId = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

series = sa.Table(
    "series",
    metadata,
    sa.Column("id", SeriesId, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    # Null until it is given or the first values settle it.
    sa.Column("frequency", sa.Text),
    sa.Column("unit", sa.Text, nullable=False),
    # Null for the default of its kind and frequency.
    sa.Column("stated_lag_days", sa.Integer),
    sa.Column("observed", sa.Integer, nullable=False),
    sa.Column("first", sa.Date),
    sa.Column("last", sa.Date),
    # Of the last change to its definition or its observations.
    sa.Column("version", sa.BigInteger, nullable=False),
    sa.Column("changed_at", UtcDateTime),
    # That of its newest batch of observations, or 0.
    sa.Column("stamp", sa.BigInteger, nullable=False),
)

# A row per transaction that changed any series.
data_versions = sa.Table(
    "data_versions",
    metadata,
    sa.Column("version", Serial, primary_key=True),
    sa.Column("received_at", UtcDateTime, nullable=False),
)

# Append-only: a row per series and upload. Series are only ever read whole, and packed entries
# load and read many times as fast as a row each.
observations = sa.Table(
    "observations",
    metadata,
    sa.Column(
        "series_id", SeriesId, sa.ForeignKey("series.id", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("version", sa.BigInteger, primary_key=True),
    sa.Column("received_at", UtcDateTime, nullable=False),
    # Random, and chained to the batch before, so that a cached log can be proved current.
    sa.Column("stamp", sa.BigInteger, nullable=False),
    sa.Column("follows", sa.BigInteger, nullable=False),
    # Records of core.observations.log.ENTRY.
    sa.Column("entries", sa.LargeBinary, nullable=False),
)
