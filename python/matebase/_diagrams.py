"""What a notebook shows for an answer: its position, with the verdict below."""

import textwrap

from ._native import diagram

# The characters that fit below the board.
WIDTH = 56


def svg(fen: str, verdict: str, *notes: str) -> str:
    """`verdict` follows the name of the side to move. Empty notes are left out."""
    side = "White" if fen.split()[1] == "w" else "Black"
    return diagram(fen, f"{side} to move {verdict}", [line for note in notes for line in textwrap.wrap(note, WIDTH)])


def verdict_of(at_least: str, at_most: str, dtm: int | None = None) -> str:
    if dtm is not None:
        return f"mates in {(dtm + 1) // 2}" if dtm % 2 else f"is mated in {dtm // 2}" if dtm else "is mated"
    verbs = [{"win": "wins", "draw": "draws", "loss": "loses"}[bound] for bound in dict.fromkeys([at_most, at_least])]
    return "is not settled" if verbs == ["wins", "loses"] else " or ".join(verbs)


def rule_note(result: str | None, category: str | None) -> str:
    """What the clock or the history makes of a win or a loss."""
    if result in (None, "draw", category):
        return ""
    if category is None:
        return "Unless the fifty-move rule draws"
    return "But a repetition draws" if category == "draw" else "But the fifty-move rule draws"
