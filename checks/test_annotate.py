"""What `annotate` writes is read back by python-chess and by pgn-extract."""

import io
import subprocess

import chess.pgn
import pytest

from conftest import ROOT, matebase

NAMES = "clean bom_joined latin1_cr lichess_export chessbase_export annotated hand_typed setup_tags".split()


def read(text):
    stream = io.StringIO(text)
    games = list(iter(lambda: chess.pgn.read_game(stream), None))
    assert not [error for game in games for error in game.errors]
    return games


def moves(games):
    return [list(game.mainline_moves()) for game in games[:3]]


@pytest.mark.parametrize("name", NAMES)
def test_the_moves_are_the_same(name):
    clean = moves(read((ROOT / "testdata/inputs/clean.pgn").read_text()))
    annotated = matebase("annotate", "--men", 4, ROOT / f"testdata/inputs/{name}.pgn")
    games = read(annotated.decode())
    assert moves(games) == clean
    blunder = games[1].next()
    assert chess.pgn.NAG_BLUNDER in blunder.nags
    assert blunder.eval().white().mate() < 0
    assert len(games[1].variations) > 1

    extracted = subprocess.run(["pgn-extract", "-s", "-C"], input=annotated, capture_output=True, check=True)
    assert moves(read(extracted.stdout.decode())) == clean
