"""Assignments as a tree, for a terminal."""

from __future__ import annotations

from rich.console import Console
from rich.text import Text
from rich.tree import Tree

from dcli import Assignments

SHOWN = 20
"""Members listed under one heading."""


def _text(text: str, style: str = "") -> Text:
    """Show a user's text as it is: never as markup, and never as a control sequence."""
    return Text("".join(char if char.isprintable() else repr(char)[1:-1] for char in text), style)


def _branch(heading: str, members: list[str]) -> Tree:
    tree = Tree(_text(heading, "bold") + Text(f" ({len(members)})", "dim not bold"))
    for member in members[:SHOWN]:
        tree.add(_text(member))
    if len(members) > SHOWN:
        tree.add(Text(f"and {len(members) - SHOWN} more; -o FILE writes them all", "dim"))
    return tree


def show(assignments: Assignments, unit: str) -> None:
    """Print the clusters, largest first, then the items that are alone."""
    clusters: dict[tuple[int, str], list[str]] = {}
    for id_, cluster, label in zip(assignments.ids, assignments.clusters, assignments.facts["label"], strict=True):
        clusters.setdefault((cluster, label or ""), []).append(id_)
    console = Console()
    for (_, label), members in sorted(clusters.items(), key=lambda entry: -len(entry[1])):
        if len(members) > 1:
            console.print(_branch(label, members))
    if alone := [members[0] for members in clusters.values() if len(members) == 1]:
        console.print(_branch(f"{unit} that match no other", alone))
