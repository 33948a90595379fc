"""What a notebook shows for an answer: its position, with the verdict below."""

import textwrap

from ._native import diagram

# The characters that fit below the board, in the bold title and in the other lines.
TITLE_WIDTH = 50
WIDTH = 56


def svg(fen: str, verdict: str, *notes: str) -> str:
    """The diagram, with the verdict as its title. Empty notes are left out."""
    side = "White" if fen.split()[1] == "w" else "Black"
    title, *rest = textwrap.wrap(f"{side} to move. {verdict}", TITLE_WIDTH)
    return diagram(fen, title, rest + [line for note in notes for line in textwrap.wrap(note, WIDTH)])


def rule_note(result: str | None, category: str | None) -> str:
    """What the clock or the history makes of a win or a loss."""
    if result in (None, "draw", category):
        return ""
    if category is None:
        return "Unless the fifty-move rule draws"
    return "But a repetition draws" if category == "draw" else "But the fifty-move rule draws"
