"""`uci`, driven by python-chess, against Stockfish and engines with faults."""

import itertools
import json
import random
import subprocess
import sys
from pathlib import Path

import chess
import chess.engine
import pytest

from conftest import MATEBASE, matebase

ENDINGS = ["KQvKR", "KBNvK", "KRvK", "KPvK", "KRvKP", "KRvKN", "KPvKP", "KQvKP", "KBBvK", "KNPvK"]
BOT_OPTIONS = {"Move Overhead": 100, "Threads": 4, "Hash": 512, "SyzygyPath": "./syzygy/", "UCI_ShowWDL": True}
RESULTS = {"loss": -1, "blessed-loss": 0, "draw": 0, "cursed-win": 0, "win": 1}
ENDLESS = "r5k1/p4ppp/8/8/8/8/P4PPP/R5K1 w"
MOCK_MOVE = chess.Move.from_uci("a2a3")


@pytest.fixture(scope="module")
def engines():
    start = chess.engine.SimpleEngine.popen_uci
    with start([MATEBASE, "uci"]) as ours, start("stockfish") as stockfish:
        yield ours, stockfish


def positions(seed, clocks):
    """Boards, each with its category for the side to move."""
    rng = random.Random(seed)
    while True:
        white, black = rng.choice(ENDINGS).split("v")
        board = chess.Board(None)
        men = map(chess.Piece.from_symbol, white + black.lower())
        board.set_piece_map(dict(zip(rng.sample(range(64), 4), men, strict=False)))
        board.halfmove_clock = rng.choice(clocks)
        if board.is_valid():
            yield board, json.loads(matebase("probe", "--json", board.fen()))["category"]


def won_positions(seed, clocks):
    return (board for board, category in positions(seed, clocks) if category == "win")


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


def test_a_bot_with_no_time_spoils_no_result(engines):
    _, stockfish = engines
    clocks = itertools.cycle([0.001, 0.001, 0.05, 60])
    with chess.engine.SimpleEngine.popen_uci(MATEBASE) as bot:
        bot.configure(BOT_OPTIONS)
        for game, (board, category) in zip(range(40), positions(3, [0, 0, 60, 90, 97]), strict=False):
            if game % 2 and not board.is_check():
                board.turn = chess.BLACK
                category = json.loads(matebase("probe", "--json", board.fen()))["category"]
            side = board.turn
            while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
                if board.turn == side:
                    clock = next(clocks)
                    limit = chess.engine.Limit(white_clock=clock, black_clock=clock, white_inc=2, black_inc=2)
                    played = bot.play(board, limit, game=game, ponder=True, info=chess.engine.INFO_ALL)
                    assert "string" not in played.info and "wdl" in played.info, board
                else:
                    played = stockfish.play(board, chess.engine.Limit(depth=5))
                board.push(played.move)
            result = 0 if not board.is_checkmate() else -1 if board.turn == side else 1
            assert result >= RESULTS[category], board.root()


@pytest.fixture
def mock(tmp_path):
    """Gives the path of an engine with a fault."""

    def write(fault):
        program = tmp_path / fault
        program.write_text(f"#!{sys.executable}\n" + Path(__file__).with_name("mock_engine.py").read_text())
        program.chmod(0o755)
        return program

    return write


def with_engine(program):
    ours = chess.engine.SimpleEngine.popen_uci(MATEBASE, timeout=60)
    ours.configure({"Engine": str(program), **BOT_OPTIONS})
    return ours


def heard(program):
    return program.with_suffix(".log").read_text().splitlines()


def opening_move(ours, clock):
    limit = chess.engine.Limit(white_clock=clock, black_clock=clock)
    return ours.play(chess.Board(), limit, info=chess.engine.INFO_ALL)


def test_an_engine_that_is_slow_to_start_is_waited_for_and_gets_the_options(mock):
    program = mock("slow")
    with with_engine(program) as ours:
        played = opening_move(ours, 3)
    assert (played.move, played.ponder) == (MOCK_MOVE, None)
    for name, value in BOT_OPTIONS.items():
        assert f"setoption name {name} value {str(value).lower()}" in heard(program)


def test_stop_while_an_engine_starts_does_not_cost_the_engine(mock):
    program = mock("slow")
    commands = b"go wtime 1 btime 1\nstop\ngo depth 1\n"
    said = matebase("uci", "--engine", program, stdin=commands).decode()
    assert said.count("bestmove") == 2 and said.endswith("bestmove a2a3\n")
    assert heard(program).count("uci") == 1


def test_a_hung_engine_gets_a_deadline_and_is_started_again(mock):
    program = mock("hangs-once")
    with with_engine(program) as ours:
        played = opening_move(ours, 4)
        assert played.move.uci() == "b2b3" and "late" in played.info["string"]
        assert opening_move(ours, 120).move == MOCK_MOVE
    assert heard(program).count("setoption name Hash value 512") == 2


def test_an_engine_that_dies_is_started_again(mock):
    with with_engine(mock("dies-once")) as ours:
        assert opening_move(ours, 120).move == MOCK_MOVE


@pytest.mark.parametrize("fault, cause", [("dies", "has stopped"), ("illegal", "not allowed")])
def test_an_engine_that_never_gives_a_legal_move_costs_no_game(mock, fault, cause):
    with with_engine(mock(fault)) as ours:
        for _ in range(3):
            played = opening_move(ours, 120)
            assert played.move in chess.Board().legal_moves and cause in played.info["string"]


def test_the_other_engine_gets_castling_and_null_moves_in_a_form_that_it_reads(mock):
    program = mock("none")
    position = "position fen r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq - 0 1 moves"
    commands = f"{position} e1h1 e8c8\ngo depth 1\n{position} h2h3 0000\ngo depth 1\n"
    matebase("uci", "--engine", program, stdin=commands.encode())
    assert [line for line in heard(program) if line.startswith("position")] == [
        "position fen r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R4RK1 b kq - 1 1 moves e8c8",
        "position fen r3k2r/pppppppp/8/8/8/7P/PPPPPPP1/R3K2R w KQkq - 1 2 moves",
    ]


def test_the_other_engine_gets_arguments_then_options_and_at_last_quit(mock):
    program = mock("an engine")
    commands = [
        f"setoption name Engine value {program} -w 'a b'",
        r"setoption name EngineOptions value SyzygyPath=C:\tb5;D:\tb6;Skill Level=3",
        "isready",
        "setoption name EngineOptions value <empty>",
        "setoption name SyzygyPath value tb",
        "setoption name SyzygyPath value <empty>",
        "position fen r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq - 0 1",
        "go searchmoves e1h1 a2a3 0000 depth 1",
    ]
    matebase(stdin="\n".join(commands).encode())
    assert [line for line in heard(program) if line != "isready"] == [
        "arguments ['-w', 'a b']",
        "uci",
        r"setoption name SyzygyPath value C:\tb5;D:\tb6",
        "setoption name Skill Level value 3",
        "setoption name SyzygyPath value <empty>",
        "setoption name Skill Level value 20",
        "setoption name SyzygyPath value tb",
        "setoption name SyzygyPath value <empty>",
        commands[-2] + " moves",
        "go depth 1 searchmoves a2a3 e1g1",
        "quit",
    ]


def test_the_other_engine_keeps_its_time_beside_a_hopeless_proof(mock):
    program = mock("none")
    commands = f"position fen {ENDLESS}\n" + "go movetime 2000\n" * 3
    matebase("uci", "--engine", program, "--syzygy", program.parent, stdin=commands.encode())
    times = [int(line.split()[-1]) for line in heard(program) if line.startswith("go")]
    # A proof that went first would take half the time.
    assert len(times) == 3 and min(times) > 1400
    assert f"setoption name SyzygyPath value {program.parent}" in heard(program)


def test_a_proof_overrules_an_engine_that_is_quicker(mock):
    with with_engine(mock("none")) as ours:
        blocked = chess.Board("8/8/3k4/pp3p2/1P3P2/3K4/P7/8 w")
        played = ours.play(blocked, chess.engine.Limit(time=60), info=chess.engine.INFO_SCORE)
        assert played.move.uci() == "b4a5" and played.info["score"].white() == chess.engine.Cp(20_000)


def test_alone_at_a_second_a_move_it_wins_by_corresponding_squares(engines):
    _, stockfish = engines
    board = chess.Board("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w")
    with chess.engine.SimpleEngine.popen_uci(MATEBASE) as ours:
        while not (board.is_game_over() or board.is_repetition()):
            player, limit = (ours, {"time": 1}) if board.turn == chess.WHITE else (stockfish, {"depth": 12})
            board.push(player.play(board, chess.engine.Limit(**limit)).move)
    assert board.move_stack[0].uci() == "a1b1" and board.result() == "1-0"


def test_a_game_of_chess960_is_played_by_the_other_engine():
    board = chess.Board("1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w GBgb - 0 1", chess960=True)
    with chess.engine.SimpleEngine.popen_uci([MATEBASE, "--engine=env stockfish"]) as ours:
        for castling in map(chess.Move.from_uci, ["f1g1", "e8b8", "a2a3"]):
            played = ours.play(board, chess.engine.Limit(depth=4), root_moves=[castling], info=chess.engine.INFO_ALL)
            assert played.move == castling and played.info["depth"] == 4
            board.push(played.move)


@pytest.mark.parametrize(("arguments", "options"), [(["--threads=1"], {"Threads": 4}), ([], {"Threads": 1})])
def test_a_bot_limits_the_solvers_threads(tmp_path, arguments, options):
    with chess.engine.SimpleEngine.popen_uci([MATEBASE, f"--tables={tmp_path}", *arguments]) as ours:
        ours.configure(options)
        ours.play(chess.Board(), chess.engine.Limit(depth=1))
        tasks = Path(f"/proc/{ours.transport.get_pid()}/task")
        idle = len(list(tasks.iterdir()))
        for _ in range(50):
            ours.play(chess.Board("8/5k2/5p2/8/8/2P5/2PK4/8 w"), chess.engine.Limit(white_clock=0.05))
            assert len(list(tasks.iterdir())) <= idle


def test_a_large_solve_neither_blocks_a_small_one_nor_gathers_threads(tmp_path):
    arguments = [MATEBASE, "uci", "--tables", tmp_path, "--threads", "1"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as ours:

        def move(fen, limit):
            ours.stdin.write(f"position fen {fen}\ngo {limit}\n")
            return list(itertools.takewhile(lambda line: not line.startswith("bestmove"), ours.stdout))

        # `Move Overhead` takes the whole clock, so no proof gets any time.
        large = "4k3/5p2/8/8/8/8/2P5/4K2R w K"
        for _ in range(200):
            assert "still being solved" in move(large, "wtime 1")[0]
        assert len(list(Path(f"/proc/{ours.pid}/task").iterdir())) < 20
        assert "score mate 23" in move("8/8/1QK2kr1/8/8/8/8/8 w", "")[0]
        assert "still being solved" in move(large, "wtime 1")[0]
        ours.stdin.write("quit\n")
        assert ours.wait(timeout=30) == 0
