"""What `annotate` writes is read back by python-chess and by pgn-extract."""

import io
import json
import os
import pty
import random
import subprocess
from pathlib import Path

import chess.pgn
import pytest

from conftest import MATEBASE, ROOT, matebase

NAMES = "clean bom_joined latin1_cr lichess_export chessbase_export annotated hand_typed setup_tags".split()


def read(text):
    stream = io.StringIO(text)
    games = list(iter(lambda: chess.pgn.read_game(stream), None))
    assert not [error for game in games for error in game.errors]
    return games


def random_game(rng, endings):
    board = chess.Board(None)
    while not board.is_valid():
        men = rng.choice(endings)
        squares = rng.sample(chess.SQUARES, len(men))
        board.set_piece_map({square: chess.Piece.from_symbol(man) for square, man in zip(squares, men, strict=True)})
        board.turn = rng.choice(chess.COLORS)
    board.halfmove_clock = rng.choice([0, 0, 0, 80])
    while len(board.move_stack) < 6 and not board.is_game_over():
        board.push(rng.choice(sorted(board.legal_moves, key=str)))
    return chess.pgn.Game.from_board(board)


def moves(games):
    return [list(game.mainline_moves()) for game in games[:3]]


@pytest.mark.parametrize("name", NAMES)
def test_the_moves_are_the_same(name):
    clean = moves(read((ROOT / "testdata/inputs/clean.pgn").read_text()))
    annotated = matebase("annotate", "--men", 4, ROOT / f"testdata/inputs/{name}.pgn")
    games = read(annotated.decode("latin-1"))
    assert moves(games) == clean
    blunder = games[1].next()
    assert chess.pgn.NAG_BLUNDER in blunder.nags
    assert blunder.eval().white().mate() < 0
    assert len(games[1].variations) > 1

    extracted = subprocess.run(["pgn-extract", "-s", "-C"], input=annotated, capture_output=True, check=True)
    assert moves(read(extracted.stdout.decode("latin-1"))) == clean


@pytest.mark.parametrize(
    ("name", "plies"),
    [
        ("comment-first", 2),
        ("bracket", 6),
        ("code-page", 2),
        ("null-move", 9),
        ("stuck-marks", 7),
        ("piece-letters", 7),
    ],
)
def test_an_odd_game_is_read_back_as_one(name, plies):
    letters = "de" if name == "piece-letters" else "en"
    annotated = matebase("annotate", "--men", 4, "--letters", letters, ROOT / f"testdata/inputs/{name}.pgn")
    [game] = read(annotated.decode("latin-1"))
    assert (game.headers["Event"], len(list(game.mainline()))) == ("Club ending", plies)


def test_our_evaluation_is_the_only_one(tmp_path):
    path = tmp_path / "evaluated.pgn"
    path.write_text('[FEN "k7/8/2K5/8/8/8/8/7R w - - 0 1"]\n\n1. Kb6 { [%eval 5.3] [%clk 0:01:00] } *')
    [game] = read(matebase("annotate", path).decode())
    move = game.next()
    assert (move.eval().white().mate(), move.clock(), move.comment.count("[%eval")) == (1, 60, 1)


def test_a_terminal_gets_no_escape_code(tmp_path: Path) -> None:
    path = tmp_path / "coloured.pgn"
    path.write_bytes(b'[White "\x1b[31mZo\xe9"]\n\n1. e4 {\x1b]0;title\x07 \xc2\x9b2J} *')
    screen, terminal = pty.openpty()
    subprocess.run([MATEBASE, "annotate", path], stdout=terminal, check=True)
    os.write(terminal, b"\0")
    shown = b""
    while not shown.endswith(b"\0"):
        shown += os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    assert r'[White "\u001b[31mZoé"]' in shown.decode()
    assert r"{\u001b]0;title\u0007 \u009b2J}" in shown.decode()


def test_proofs_give_the_verdicts_of_the_tables(tmp_path):
    rng = random.Random(2)
    games = "\n\n".join(str(random_game(rng, ["KPkp", "KPPk", "KRkp"])) for _ in range(12)).encode()

    def blunders(*more):
        judged = map(json.loads, matebase("annotate", "--json", *more, stdin=games).splitlines())
        return [[move["verdict"] == "blunder" for move in game["moves"]] for game in judged]

    exact = blunders()
    assert blunders("--men", 3, "--prove", "1m", "--no-store", "--tables", tmp_path) == exact
    assert sum(map(sum, exact)) > 5
