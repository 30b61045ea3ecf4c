"""The fits of model signals."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "fits",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("used_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("failure", sa.Text),
        sa.Column("numbers", sa.LargeBinary),
    )
    op.create_index("ix_fits_used_at", "fits", ["used_at"])
