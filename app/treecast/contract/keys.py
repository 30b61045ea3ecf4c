"""API keys."""

from datetime import datetime

from pydantic import Field

from treecast.contract.base import Input, Page, Reply
from treecast.terms import Scope


class KeyRequest(Input):
    name: str = Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f-\x9f]+$")
    scope: Scope = "read"


class Key(Reply):
    id: str
    name: str
    scope: Scope
    created_at: datetime


class NewKey(Key):
    key: str = Field(description="The secret. It is not stored, so this is its only showing")


class KeyList(Page):
    keys: list[Key]
