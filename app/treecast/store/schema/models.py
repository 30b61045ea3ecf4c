"""Models, their versions, and the forecasts published for them."""

import sqlalchemy as sa

from treecast.store.schema.base import Serial, UtcDateTime, metadata

# A deleted model keeps its row, so that neither its versions nor its revisions ever repeat.
models = sa.Table(
    "models",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("deleted", sa.Boolean, nullable=False),
    # Each change of data or definition raises `wanted`; `settled` is the last one answered.
    sa.Column("wanted", sa.BigInteger, nullable=False),
    sa.Column("settled", sa.BigInteger, nullable=False),
    # Set while a refresh is queued and has not yet read anything.
    sa.Column("pending_since", UtcDateTime),
    sa.Column("data_changed_at", UtcDateTime),
    sa.Column("not_before", UtcDateTime, nullable=False),
    # When a stored value that is not yet available becomes so.
    sa.Column("next_change_at", UtcDateTime),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("error_code", sa.Text),
    sa.Column("error_message", sa.Text),
    sa.Column("refreshes", sa.BigInteger, nullable=False),
    sa.Column("refresh_seconds", sa.Double, nullable=False),
)

model_versions = sa.Table(
    "model_versions",
    metadata,
    sa.Column("model_id", sa.Text, sa.ForeignKey("models.id"), primary_key=True),
    sa.Column("version", sa.Integer, primary_key=True),
    sa.Column("definition", sa.JSON, nullable=False),
    sa.Column("created_at", UtcDateTime, nullable=False),
)

model_series = sa.Table(
    "model_series",
    metadata,
    sa.Column("model_id", sa.Text, sa.ForeignKey("models.id"), primary_key=True),
    sa.Column("series_id", sa.Text, sa.ForeignKey("series.id"), primary_key=True, index=True),
)

# Each model's latest result, from which any coverage is a look-up.
publications = sa.Table(
    "publications",
    metadata,
    sa.Column("model_id", sa.Text, sa.ForeignKey("models.id"), primary_key=True),
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("head", sa.LargeBinary, nullable=False),
    sa.Column("distribution", sa.LargeBinary, nullable=False),
)

# The record: a row per published forecast and horizon, never changed.
forecasts = sa.Table(
    "forecasts",
    metadata,
    sa.Column("position", Serial, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("model_id", sa.Text, sa.ForeignKey("models.id"), nullable=False),
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("horizon", sa.Integer, nullable=False),
    sa.Column("origin", sa.Date, nullable=False),
    sa.Column("body", sa.LargeBinary, nullable=False),
    sa.Column("quantiles", sa.JSON, nullable=False),
    sa.Column("inputs", sa.JSON, nullable=False),
    sa.Index(None, "model_id", "position"),
    sa.UniqueConstraint("model_id", "revision", "horizon"),
)
