"""The signal tree."""

from rich import tree as drawing
from rich.console import Console
from rich.text import Text

from treecast.cli.views.layout import freshness, plain, show_warnings
from treecast.contract.base import Notice
from treecast.contract.models import Tree, TreeNode


def show_tree(console: Console, tree: Tree, instead: str | None = None) -> None:
    heading = Text.assemble(plain(tree.model, "bold"), f": the tree on {tree.origin}  ")
    console.print(heading + freshness(tree.stale, instead), end="\n\n")
    drawn: dict[str, drawing.Tree] = {}
    for node in sorted(tree.nodes, key=lambda node: (node.depth, -(node.similarity or 0))):
        label = _label(node, tree.path)
        drawn[node.signal] = (
            drawn[node.parent].add(label) if node.parent else drawing.Tree(label, guide_style="dim")
        )
    console.print(drawn[tree.root] if tree.root else plain("No signal is usable."))
    left_out = [f"{each.signal} ({each.reason})" for each in tree.excluded]
    show_warnings(console, [Notice(code="excluded", message=each) for each in left_out])


def _label(node: TreeNode, path: list[str]) -> Text:
    label = plain(node.signal, "bold cyan" if node.signal in path else "")
    if node.similarity is not None:
        label.append(f"  {node.similarity:.2f}", "not bold dim default")
    if node.signal in path:
        level = path.index(node.signal)
        label.append(f"  level {level}" if level else "  level 0, where the target is attached")
    return label
