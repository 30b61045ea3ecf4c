"""What the model signals have computed, by a hash of their options and of the data they saw."""

import sqlalchemy as sa

from treecast.store.schema.base import UtcDateTime, metadata

fits = sa.Table(
    "fits",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("used_at", UtcDateTime, nullable=False, index=True),
    sa.Column("failure", sa.Text),
    sa.Column("numbers", sa.LargeBinary),  # little-endian doubles; null after a failure
)
