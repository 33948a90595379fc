"""Proved mistakes and errata are read back by python-chess and pgn-extract, and proved once more with the check."""

import json
import re
import subprocess
from pathlib import Path

import chess
import chess.pgn
import pytest

from conftest import matebase
from test_annotate import read

RESULTS = ["loss", "draw", "win"]
# Three games with one blunder each, among six, seven and nine men.
GAMES = b"""[FEN "8/8/3k4/1p3p2/1P3P2/8/8/3K4 w - - 0 1"]

1. Kc1 Kd5 2. Kc2 0-1

[FEN "8/8/8/1k1p4/1p1P4/1P6/P7/2K5 w - - 0 1"]

1. a3 bxa3 1/2-1/2

[FEN "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1"]

1. Kb1 Kb7 2. Kb2 Kc8 1/2-1/2
"""
BOOK = """[White "Author & <Editor>"]
[FEN "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1"]
[Result "1-0"]

{Draw} 1. Kb1? (1. Kb2 Ka8! +- (1... Kb7 2. Kc1+- {Mine})) 1... Kb7 ± 2. Kc1 1-0
""".encode()
HUNT = ["--prove", "4s", "--budget", "5m", "--engine", "stockfish"]


def read_by_both(written: bytes) -> list[chess.pgn.Game]:
    games: list[chess.pgn.Game] = read(written.decode())
    extracted = subprocess.run(["pgn-extract", "-s", "-C"], input=written, capture_output=True, check=True)
    assert extracted.stderr == b""
    assert [game.errors for game in games] == [[]] * len(games)
    assert [game.end().board() for game in read(extracted.stdout.decode())] == [game.end().board() for game in games]
    return games


def checked_result(board: chess.Board) -> int:
    return RESULTS.index(json.loads(matebase("prove", "--json", "--check", board.fen()))["result"])


def test_every_blunder_passes_the_check_before_and_after_the_move() -> None:
    games = read_by_both(matebase("annotate", *HUNT, stdin=GAMES))
    blunders = [node for game in games for node in game.mainline() if chess.pgn.NAG_BLUNDER in node.nags]
    assert [node.san() for node in blunders] == ["Kc1", "a3", "Kb2"]
    for node in blunders:
        assert 2 - checked_result(node.board()) < checked_result(node.parent.board())


def test_each_exercise_has_its_line_and_the_refutation_of_the_move_played() -> None:
    exercises = read_by_both(matebase("puzzles", *HUNT, stdin=GAMES))
    assert [game.variations[-1].san() for game in exercises] == ["Kc1", "a3", "Kb2"]
    for game in exercises:
        assert game.end().board().is_checkmate() == ("and win" in game.comment)
        mistake = game.variations[-1]
        assert 2 - checked_result(mistake.variations[0].board()) == checked_result(mistake.board())


def test_a_corrected_book_is_read_back_with_its_marks_and_verdicts() -> None:
    [game] = read_by_both(matebase("study", "--format", "pgn", stdin=BOOK))
    main, wrong, right = game.variations
    assert [(node.san(), node.nags) for node in (main, wrong, right)] == [("Kb1", set()), ("Kb2", {4}), ("Kb1", set())]
    assert wrong.variations[0].nags == {chess.pgn.NAG_GOOD_MOVE, chess.pgn.NAG_DRAWISH_POSITION}
    assert wrong.variations[1].variations[0].comment == "Mine"


@pytest.mark.parametrize(
    ("command", "games", "cases", "pages"), [(["report", *HUNT], GAMES, 3, 1), (["study"], BOOK, 5, 2)]
)
def test_the_pages_print_with_a_diagram_for_each_case(
    command: list[str], games: bytes, cases: int, pages: int, tmp_path: Path
) -> None:
    page = matebase(*command, "--format", "html", stdin=games)
    assert page.count(b'<div class="case"><svg') == cases
    (tmp_path / "page.html").write_bytes(page)
    printing = ["--headless", "--no-sandbox", f"--user-data-dir={tmp_path}", "--print-to-pdf=page.pdf", "page.html"]
    subprocess.run(["chromium", *printing], cwd=tmp_path, capture_output=True, check=True, timeout=120)
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "page.pdf").read_bytes())) == pages
