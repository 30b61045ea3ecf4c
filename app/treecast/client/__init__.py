"""The Python client of a treecast server. It loads pandas only when it is asked for a frame."""

from treecast.client.asynchronous import AsyncClient
from treecast.client.blocking import Client
from treecast.client.errors import JobFailed, OutcomeUnknown, Unreachable

__all__ = ["AsyncClient", "Client", "JobFailed", "OutcomeUnknown", "Unreachable"]
