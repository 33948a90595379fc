"""A proof that is to be kept outlasts kills, a full disk and a second process, and is played by the engine."""

import json
import random
import shlex
import signal
import subprocess
import time

import chess
import chess.engine

from conftest import MATEBASE, matebase

BREAKTHROUGH = "7k/ppp5/8/PPP5/8/8/8/7K w - - 0 1"


def command(folder, *options):
    """The memory is too small for the proof, so that it saves its work all the time."""
    limits = ["--memory", "48MiB", "--threads", "2"]
    return [MATEBASE, "prove", "--json", "--keep", *limits, "--tables", str(folder), *options, BREAKTHROUGH]


def assert_kept(folder):
    answer = json.loads(matebase("prove", "--json", "--time", "0s", "--tables", folder, BREAKTHROUGH))
    assert (answer["result"], answer["move"], answer["in_time"]) == ("win", "b6", True)
    assert b"every defence followed" in matebase("verify", "--deep", "--tables", folder)
    assert [path.suffix for path in (folder / "proofs").iterdir()] == [".mbp"]


def test_twenty_kills_at_random_moments_end_with_the_same_result(tmp_path):
    start = time.monotonic()
    subprocess.run(command(tmp_path / "whole"), check=True, capture_output=True)
    whole, moments = time.monotonic() - start, random.Random(27)
    kills, resumed, folder = 0, 0, tmp_path / "0"
    while kills < 20:
        resumed += any(folder.glob("proofs/*.work"))
        with subprocess.Popen(command(folder), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                assert process.wait(moments.uniform(0, whole / 2)) == 0
                assert_kept(folder)
                folder = tmp_path / str(kills + 1)
            except subprocess.TimeoutExpired:
                process.send_signal(signal.SIGINT if kills % 5 == 4 else signal.SIGKILL)
                kills += 1
    subprocess.run(command(folder), check=True, capture_output=True)
    assert_kept(folder)
    assert resumed >= 5


def test_a_full_disk_is_named_and_the_same_command_goes_on(tmp_path):
    # How much is written in this time depends on the machine, so the disk shrinks until it is too small.
    for blocks in [12000, 3000, 750]:
        folder = tmp_path / str(blocks)
        script = f"trap '' XFSZ; ulimit -f {blocks}; exec {shlex.join(command(folder, '--time', '5s'))}"
        ran = subprocess.run(["sh", "-c", script], capture_output=True, text=True)
        if ran.returncode:
            break
    assert ran.returncode == 1 and "cannot write" in ran.stderr and "is not kept" in ran.stderr
    assert json.loads(ran.stdout)["at_most"] == "win"
    assert b"unfinished" in matebase("list", "--tables", folder)
    subprocess.run(command(folder), check=True, capture_output=True)
    assert_kept(folder)


def test_two_processes_on_one_folder_keep_one_proof(tmp_path):
    both = [subprocess.Popen(command(tmp_path), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) for _ in range(2)]
    first, second = (json.loads(process.communicate()[0]) for process in both)
    assert first == second and [process.returncode for process in both] == [0, 0]
    assert_kept(tmp_path)
    assert f"{BREAKTHROUGH}: White wins".encode() in matebase("list", "--tables", tmp_path)


def test_the_engine_plays_a_kept_proof_to_mate(tmp_path):
    subprocess.run(command(tmp_path), check=True, capture_output=True)
    board, replies = chess.Board(BREAKTHROUGH), random.Random(27)
    with chess.engine.SimpleEngine.popen_uci([MATEBASE, "uci", "--tables", str(tmp_path)]) as engine:
        # No new proof of the position could be made in this time.
        assert engine.play(board, chess.engine.Limit(time=0.05)).move == chess.Move.from_uci("b5b6")
        while not board.is_game_over(claim_draw=True):
            if board.turn == chess.WHITE:
                board.push(engine.play(board, chess.engine.Limit(time=1)).move)
            else:
                board.push(replies.choice(list(board.legal_moves)))
    assert board.is_checkmate() and board.turn == chess.BLACK
