"""Commands keep within the memory and the cores that Linux gives them."""

import json
import os
import re
import shlex
import subprocess
import time
from pathlib import Path

import pytest

from conftest import MATEBASE, matebase
from test_lichess import ask, wait_for

CASTLING = "r3k3/8/8/8/8/8/3P4/4K2R w Kq"
LUCENA = "1K1k4/1P6/8/8/8/8/r7/2R5 w"
# The resident code of a release build. A debug build has twice as much, which no limit has to allow for.
PROGRAM_MEBIBYTES = 9
ADDRESSES = "ulimit -v 1000000"


def after(limit, *arguments, wrapper=()):
    script = f"{limit} && exec {shlex.join([MATEBASE, *map(str, arguments)])}"
    return subprocess.run([*wrapper, "sh", "-c", script], capture_output=True, text=True)


def status_of(process, field):
    """The number of a field of /proc/PID/status, in a list that is empty once the process has ended."""
    status = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return [int(line.split()[1]) for line in status if line.startswith(field)]


def peak(field, *arguments):
    """The most that a field of /proc/PID/status shows while the command runs."""
    values = []
    with subprocess.Popen([MATEBASE, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            values += status_of(process, field)
            time.sleep(0.002)
    assert process.returncode == 0
    return max(values)


def test_a_gigabyte_of_addresses_answers_a_rook_ending_from_an_empty_folder(tmp_path):
    ran = after(ADDRESSES, "probe", "--json", "--no-store", "--threads", 2, "--tables", tmp_path, LUCENA)
    assert (ran.returncode, json.loads(ran.stdout)["result"]) == (0, "win")


@pytest.mark.parametrize("arguments", [("bench", "KRPvKR"), ("probe", "--prove", "0s", CASTLING)])
def test_what_does_not_fit_is_refused_with_the_amounts(arguments):
    ran = after("ulimit -v 300000", *arguments)
    assert (ran.returncode, "MiB are allowed" in ran.stderr) == (1, True), ran.stderr


def test_an_ending_that_does_not_fit_is_proved_and_says_why():
    ran = after("ulimit -v 300000", "probe", "--threads", 2, CASTLING)
    assert (ran.returncode, "White wins" in ran.stdout) == (0, True), ran.stderr
    assert "does not fit in the memory" in ran.stderr


def test_the_limit_of_the_own_cgroup_counts(tmp_path):
    """The cgroup is made of plain files, which only this one process takes for its own."""
    if subprocess.run(["unshare", "--map-root-user", "--mount", "true"]).returncode:
        pytest.skip("no mount namespace can be made here")
    (tmp_path / "job").mkdir()
    files = {
        "cgroup": "0::/job",
        "mountinfo": f"1 1 0:1 / {tmp_path} rw - cgroup2 cgroup2 rw",
        "cgroup.controllers": "memory",
        "job/memory.max": 200 << 20,
        "job/memory.current": 0,
        "job/memory.stat": "anon 0",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(f"{text}\n")
    mounts = " && ".join(f"mount --bind {tmp_path / name} /proc/$$/{name}" for name in ["cgroup", "mountinfo"])
    ran = after(mounts, "bench", "KRPvKR", wrapper=["unshare", "--map-root-user", "--mount"])
    assert "and 180 MiB are allowed" in ran.stderr


def test_find_streams():
    kilobytes = [peak("VmHWM", "find", "KQvKR", "--limit", limit) for limit in [1000, 1_000_000]]
    assert kilobytes[1] < kilobytes[0] + 30_000


def test_no_more_threads_solve_than_there_are_cores():
    assert peak("Threads", "bench", "KQvKR", "--threads", 1024) <= 2 * os.cpu_count() + 2


@pytest.mark.parametrize("fen", ["4B3/p7/7p/bP6/8/1k6/3pK3/8 w", "8/1p6/p3k3/P5P1/4P3/1P5p/6p1/6K1 b"])
def test_a_proof_keeps_within_its_memory(fen):
    assert peak("VmHWM", "prove", "--memory", "256MiB", "--time", "8s", fen) < 256 << 10


def test_a_proof_and_a_build_share_one_budget(tmp_path):
    command = [MATEBASE, "serve", "--listen", "127.0.0.1:0", "--memory", "1GiB", "--tables", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            ask(address, "board/prove?fen=8/8/3k1p2/1P1B1P1P/8/4bK2/8/8_b&seconds=15", "POST")
            ask(address, "board/builds?material=KRBvKR", "POST")
            wait_for(lambda: not ask(address, "board/builds")["jobs"])
            [kilobytes] = status_of(server, "VmHWM")
        finally:
            server.terminate()
    assert (tmp_path / "KRBvKR.mtb").exists() and kilobytes < 1 << 20


def test_a_proof_of_large_subgames_keeps_within_its_memory():
    rooks = "8/5pk1/6p1/8/7P/r5P1/5PK1/1R6 w"
    assert peak("VmHWM", "prove", "--memory", "2GiB", "--time", "20s", rooks) < 2 << 20


def test_a_proof_with_few_addresses_gives_its_bounds_and_names_that_limit():
    bishops = "7k/5b1p/8/6K1/2P1B1P1/8/8/8 w"
    ran = after("ulimit -v 307200", "prove", "--json", "--threads", 2, "--time", "10m", bishops)
    assert ran.returncode == 0, ran.stderr
    limit = re.search(r"the system leaves this program only (\d+) MiB", ran.stderr)
    assert json.loads(ran.stdout)["at_least"] == "draw" and limit and 0 < int(limit[1]) < 300


@pytest.mark.parametrize(("mebibytes", "options"), [(20, []), (100, ["--dtm50"])])
def test_probes_of_stored_positions_keep_within_their_memory(tmp_path, mebibytes, options):
    """The random positions fill the cache of rows, and the DTM50 of the last one is solved beside it."""
    found = [matebase("find", ending, "--random", 1, "--limit", 6 * mebibytes) for ending in ["KQvKR", "KRvKP"]]
    positions = tmp_path / "positions.fen"
    positions.write_bytes(b"".join(found) + b"8/8/1k6/8/1p6/2R5/1K6/8 w - - 95 60")
    arguments = ["probe", "--json", "--memory", f"{mebibytes}MiB", *options, "--file", positions]
    assert peak("RssAnon", *arguments) < (mebibytes - PROGRAM_MEBIBYTES) << 10
