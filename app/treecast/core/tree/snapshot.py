"""The tree of one step, by name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Node:
    signal: str
    parent: str | None
    similarity: float | None  # to its parent
    depth: int


@dataclass(frozen=True)
class Excluded:
    signal: str
    reason: str


@dataclass(frozen=True)
class Tree:
    root: str | None
    attachment: str | None
    path: list[str]  # from the attachment node towards the root
    nodes: list[Node]
    excluded: list[Excluded]
