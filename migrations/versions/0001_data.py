"""Series and their observations."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Instant = sa.DateTime(timezone=True)
SeriesId = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "series",
        sa.Column("id", SeriesId, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("frequency", sa.Text),
        sa.Column("unit", sa.Text, nullable=False),
        sa.Column("stated_lag_days", sa.Integer),
        sa.Column("observed", sa.Integer, nullable=False),
        sa.Column("first", sa.Date),
        sa.Column("last", sa.Date),
        sa.Column("version", sa.BigInteger, nullable=False),
        sa.Column("changed_at", Instant),
        sa.Column("stamp", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "data_versions",
        sa.Column("version", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("received_at", Instant, nullable=False),
    )
    op.create_table(
        "observations",
        sa.Column(
            "series_id", SeriesId, sa.ForeignKey("series.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("version", sa.BigInteger, primary_key=True),
        sa.Column("received_at", Instant, nullable=False),
        sa.Column("stamp", sa.BigInteger, nullable=False),
        sa.Column("follows", sa.BigInteger, nullable=False),
        sa.Column("entries", sa.LargeBinary, nullable=False),
    )
    if op.get_bind().dialect.name == "postgresql":
        # Compressing would take longer than the rest of an upload.
        op.execute("ALTER TABLE observations ALTER COLUMN entries SET STORAGE EXTERNAL")
