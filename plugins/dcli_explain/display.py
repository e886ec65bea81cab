"""A verdict as a table for people."""

from __future__ import annotations

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from dcli_explain import Verdict


def _plain(text: str) -> Text:
    """Show users' text as it is: neither as markup, nor as orders to the terminal."""
    return Text("".join(char if char.isprintable() else repr(char)[1:-1] for char in text))


def render(verdict: Verdict, terminal: bool) -> str:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header in ("field", verdict.left, verdict.right):
        table.add_column(_plain(header), overflow="fold")
    table.add_column("log-odds", justify="right")
    for field in verdict.fields:
        weight = Text(f"{field.contribution:+.1f}", "red" if field.contribution < 0 else "green")
        table.add_row(_plain(field.name), _plain(field.left), _plain(field.right), weight)
    outcome = f"{'Together' if verdict.together else 'Apart'}: the pair scores {verdict.score:.3f}"
    console = Console(force_terminal=terminal, width=None if terminal else 120)
    with console.capture() as captured:
        console.print(table)
        console.print(Text(outcome + ("" if verdict.cut is None else f", and the cut is {verdict.cut}"), "bold"))
        for note in verdict.notes:
            console.print(_plain(f"note: {note}"))
    return captured.get()
