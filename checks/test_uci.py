"""`uci`, driven by python-chess, against Stockfish."""

import json
import random

import chess
import chess.engine
import pytest

from conftest import MATEBASE, matebase

ENDINGS = ["KQvKR", "KBNvK", "KRvK", "KPvK", "KRvKP", "KRvKN", "KPvKP", "KQvKP", "KBBvK", "KNPvK"]


@pytest.fixture(scope="module")
def engines():
    start = chess.engine.SimpleEngine.popen_uci
    with start([MATEBASE, "uci"]) as ours, start("stockfish") as stockfish:
        yield ours, stockfish


def won_positions(seed, clocks):
    rng = random.Random(seed)
    while True:
        white, black = rng.choice(ENDINGS).split("v")
        board = chess.Board(None)
        men = map(chess.Piece.from_symbol, white + black.lower())
        board.set_piece_map(dict(zip(rng.sample(range(64), 4), men, strict=False)))
        board.halfmove_clock = rng.choice(clocks)
        if board.is_valid() and json.loads(matebase("probe", "--json", board.fen()))["category"] == "win":
            yield board


def play_out(board, ours, stockfish):
    """Our first score, and the moves that the mate took."""
    scores = []
    while not board.is_checkmate():
        assert not board.is_fifty_moves() and not board.is_repetition() and not board.is_game_over(), board.root()
        if board.turn == chess.WHITE:
            played = ours.play(board, chess.engine.Limit(time=5), info=chess.engine.INFO_SCORE)
            scores.append(played.info["score"].white())
        else:
            played = stockfish.play(board, chess.engine.Limit(depth=8))
        board.push(played.move)
    assert board.turn == chess.BLACK
    return scores[0], len(scores)


def test_it_mates_no_later_than_it_announced(engines):
    for _, board in zip(range(50), won_positions(1, [0]), strict=False):
        score, moves = play_out(board, *engines)
        assert moves <= score.mate()


def test_it_wins_from_clocks_near_100(engines):
    for _, board in zip(range(30), won_positions(2, range(85, 100)), strict=False):
        score, _ = play_out(board, *engines)
        assert score > chess.engine.Cp(10_000)


def test_another_engine_gets_the_rest_of_the_game(engines):
    ours, _ = engines
    ours.configure({"Engine": "stockfish", "EngineOptions": "Hash=8;Threads=1"})
    lines = ours.analyse(chess.Board(), chess.engine.Limit(depth=6), multipv=2)
    assert [line["depth"] for line in lines] == [6, 6] and lines[0]["nodes"] > 0
    with ours.analysis(chess.Board()) as endless:
        assert any(info.get("depth") == 3 for info in endless)
    played = ours.play(chess.Board(), chess.engine.Limit(white_clock=2, black_clock=2), ponder=True)
    assert played.ponder
    ending = ours.analyse(chess.Board("8/8/1QK2kr1/8/8/8/8/8 w - - 0 1"), chess.engine.Limit(depth=1))
    assert ending["score"].white().mate() == 23 and len(ending["pv"]) == 45
