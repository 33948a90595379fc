"""The exercises from seeded random games are read back by python-chess, and checked against `probe`."""

import json
import random
import re
import subprocess
from pathlib import Path

import chess
import chess.pgn
import pytest

from conftest import ROOT, matebase
from test_annotate import random_game, read

ENDINGS = ["KPk", "Kkp", "KPkp", "KRkp", "KQkr", "KRkn", "KPkr"]
GOALS = {"win": "win", "cursed-win": "draw", "draw": "draw", "blessed-loss": "draw", "loss": "loss"}


def results(nodes):
    """What each move makes of the game, in the position of each node."""
    fens = "\n".join(node.board().fen() for node in nodes)
    answers = map(json.loads, matebase("probe", "--json", stdin=fens.encode()).splitlines())
    return [{move["san"]: GOALS[move["category"]] for move in answer["moves"]} for answer in answers]


def best(moves):
    return max(moves.values(), key=["loss", "draw", "win"].index)


@pytest.fixture(scope="module")
def games():
    rng = random.Random(1)
    return [random_game(rng, ENDINGS) for _ in range(60)]


@pytest.fixture(scope="module")
def written(games):
    return matebase("puzzles", stdin="\n\n".join(map(str, games)).encode())


def test_the_exercises_are_just_the_moves_that_change_the_result(games, written):
    nodes = [node for game in games for node in game.mainline()]
    judged = zip(nodes, results(node.parent for node in nodes), strict=True)
    mistakes = [(node.parent.board().fen(), node.san()) for node, moves in judged if moves[node.san()] != best(moves)]
    exercises = read(written.decode())
    assert [(game.headers["FEN"], game.variations[-1].san()) for game in exercises] == mistakes
    assert len(mistakes) > 30
    assert all(game.variations[-1].nags == {chess.pgn.NAG_BLUNDER} for game in exercises)


def test_each_names_its_goal_and_every_right_move(written):
    exercises = read(written.decode())
    for game, moves in zip(exercises, results(exercises), strict=True):
        assert game.comment.startswith(f"{chess.COLOR_NAMES[game.turn()].title()} to play and {best(moves)}.")
        right = sorted(node.san() for node in game.variations[:-1])
        assert right == sorted(san for san in moves if moves[san] == best(moves))


def test_a_win_goes_to_mate_and_a_draw_is_tested(written):
    exercises = read(written.decode())
    nodes = [node for game in exercises for node in game.mainline()]
    defences = []
    for node, moves in zip(nodes, results(node.parent for node in nodes), strict=True):
        assert moves[node.san()] == best(moves)
        if best(moves) == "draw" and node.parent.parent and node.turn() != node.game().turn():
            defences.append("loss" in moves.values())
    assert sum(defences) > 0.8 * len(defences) > 20
    for game in exercises:
        end = game.end().board()
        assert end.is_checkmate() == ("and win" in game.comment)
        assert game.headers["Result"] == ("*" if game.turn() == chess.BLACK or any(end.legal_moves) else end.result())


def test_proofs_give_the_exercises_of_the_tables(tmp_path: Path) -> None:
    rng = random.Random(2)
    games = "\n\n".join(str(random_game(rng, ["KPkp", "KPPk"])) for _ in range(12)).encode()
    exact = {game.headers["FEN"]: game for game in read(matebase("puzzles", stdin=games).decode())}
    options = ["--men", 3, "--prove", "1m", "--no-store", "--tables", tmp_path]
    proved = read(matebase("puzzles", *options, stdin=games).decode())
    assert len(proved) == len(exact) > 3
    for game in proved:
        twin = exact[game.headers["FEN"]]
        assert {node.move for node in game.variations} <= {node.move for node in twin.variations}
        assert game.end().board().is_checkmate() or "and win" not in game.comment


def test_they_are_cut_apart_as_lichess_does_and_pgn_extract_reads_them(written):
    count = len(read(written.decode()))
    assert len(re.split(r"\n\n(?=\[)", written.decode())) == count
    extracted = subprocess.run(["pgn-extract", "-s", "-C"], input=written, capture_output=True, check=True)
    # pgn-extract gives three lines of warning where Black's answer ends the game with the result that Lichess needs.
    others = re.sub(rb"Warning: Result of \* is inconsistent with .*\n.*\n.*\n", b"", extracted.stderr)
    assert (len(read(extracted.stdout.decode())), others) == (count, b"")


def test_the_sheet_prints_six_diagrams_a_page_and_then_the_answers(tmp_path):
    games = (ROOT / "testdata/inputs/mistakes.pgn").read_bytes()
    sheet = matebase("puzzles", "--format", "html", stdin=games)
    assert 6 < sheet.count(b"<figure>") == sheet.count(b'class="answer"') <= 12
    (tmp_path / "sheet.html").write_bytes(sheet)
    printing = ["--headless", "--no-sandbox", f"--user-data-dir={tmp_path}", "--print-to-pdf=sheet.pdf", "sheet.html"]
    subprocess.run(["chromium", *printing], cwd=tmp_path, capture_output=True, check=True, timeout=120)
    # The answers have maps, and take two pages.
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "sheet.pdf").read_bytes())) == 4
