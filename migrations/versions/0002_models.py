"""Models, forecasts, jobs, keys and, on Postgres, the queue."""

from importlib.resources import files

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Instant = sa.DateTime(timezone=True)


def required(name, kind, *more, **options):
    return sa.Column(name, kind, *more, nullable=False, **options)


def model_id(**options):
    return required("model_id", sa.Text, sa.ForeignKey("models.id"), **options)


def upgrade() -> None:
    op.create_table(
        "models",
        required("id", sa.Text, primary_key=True),
        required("version", sa.Integer),
        required("deleted", sa.Boolean),
        required("wanted", sa.BigInteger),
        required("settled", sa.BigInteger),
        sa.Column("pending_since", Instant),
        sa.Column("data_changed_at", Instant),
        required("not_before", Instant),
        sa.Column("next_change_at", Instant),
        required("attempts", sa.Integer),
        sa.Column("error_code", sa.Text),
        sa.Column("error_message", sa.Text),
        required("refreshes", sa.BigInteger),
        required("refresh_seconds", sa.Double),
    )
    op.create_table(
        "model_versions",
        model_id(primary_key=True),
        required("version", sa.Integer, primary_key=True),
        required("definition", sa.JSON),
        required("created_at", Instant),
    )
    op.create_table(
        "model_series",
        model_id(primary_key=True),
        required("series_id", sa.Text, sa.ForeignKey("series.id"), primary_key=True, index=True),
    )
    op.create_table(
        "publications",
        model_id(primary_key=True),
        required("revision", sa.BigInteger),
        required("head", sa.LargeBinary),
        required("distribution", sa.LargeBinary),
    )
    op.create_table(
        "forecasts",
        required("position", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        required("id", sa.Text, unique=True),
        model_id(),
        required("revision", sa.BigInteger),
        required("horizon", sa.Integer),
        required("origin", sa.Date),
        required("body", sa.LargeBinary),
        required("quantiles", sa.JSON),
        required("inputs", sa.JSON),
        sa.Index(None, "model_id", "position"),
        sa.UniqueConstraint("model_id", "revision", "horizon"),
    )
    op.create_table(
        "jobs",
        required("id", sa.Text, primary_key=True),
        required("kind", sa.Text),
        required("status", sa.Text),
        required("progress", sa.Double),
        required("attempts", sa.Integer),
        required("request", sa.JSON),
        sa.Column("result", sa.JSON),
        sa.Column("rows", sa.LargeBinary),
        sa.Column("error", sa.Text),
        required("created_at", Instant),
        sa.Column("finished_at", Instant),
    )
    op.create_table(
        "keys",
        required("id", sa.Text, primary_key=True),
        required("name", sa.Text),
        required("scope", sa.Text),
        required("digest", sa.Text, unique=True),
        required("created_at", Instant),
    )
    if op.get_bind().dialect.name == "postgresql":
        schema = files("procrastinate.sql").joinpath("schema.sql").read_text()
        op.get_bind().connection.driver_connection.execute(schema)
