"""`build --slurm` against a real Slurm of two nodes, on loopback."""

import contextlib
import fcntl
import getpass
import os
import re
import resource
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from conftest import matebase

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/none
CredType=cred/none
AuthInfo=cred_expire=5
SlurmdTimeout={patience}
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool-%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd-%n.pid
NodeName=DEFAULT CPUs=4 RealMemory=4000
NodeName=one NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[1]}
NodeName=two NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[2]}
PartitionName=all Nodes=ALL Default=YES State=UP
PartitionName=hidden Nodes=ALL Hidden=YES State=UP
"""


def slurm(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout


def wait_for(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline, slurm("squeue") + slurm("sinfo")
        time.sleep(0.3)


def submit(folder, *options, endings=("--men", 4, "--threads", 1)):
    said = matebase("build", *endings, "--slurm", "--tables", folder, "--", *options).decode()
    return dict(re.findall(r"^(\w+) +job (\d+)$", said, re.MULTILINE))


def stored(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.glob("*.mtb")}


@pytest.fixture
def cluster(request, tmp_path_factory, monkeypatch):
    """Gives each node's daemon. A test's parameter is the seconds after which a silent node counts as down."""
    folder = tmp_path_factory.mktemp("slurm")
    with contextlib.ExitStack() as stack:
        ports = [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(3)]
    host = socket.gethostname().split(".")[0]
    patience = getattr(request, "param", 300)
    text = CONFIGURATION.format(host=host, ports=ports, user=getpass.getuser(), folder=folder, patience=patience)
    (folder / "slurm.conf").write_text(text)
    monkeypatch.setenv("SLURM_CONF", str(folder / "slurm.conf"))
    controller = subprocess.Popen(["slurmctld", "-D"])
    nodes = {name: subprocess.Popen(["slurmd", "-D", "-N", name]) for name in ("one", "two")}
    daemons = [controller, *nodes.values()]
    try:
        wait_for(lambda: any(daemon.poll() for daemon in daemons) or "2 idle" in slurm("sinfo", "-h", "-o", "%D %t"))
        assert not any(daemon.poll() for daemon in daemons)
        yield nodes
    finally:
        for daemon in daemons:
            daemon.terminate()
            daemon.wait()


def test_a_cancelled_job_is_sent_again_and_all_tables_equal_local_ones(cluster, tables, tmp_path):
    shared = tmp_path / "it's shared"

    jobs = submit(shared, "--hold")
    assert len(jobs) == 35
    assert submit(shared) == {}

    slurm("scancel", jobs.pop("KQvKR"))
    slurm("scontrol", "release", ",".join(jobs.values()))
    wait_for(lambda: not slurm("squeue", "-h"))
    assert len(stored(shared)) == 31

    assert set(submit(shared)) == {"KQvKR", "KQvKP", "KRvKP", "KPvKP"}
    wait_for(lambda: not slurm("squeue", "-h"))
    assert stored(shared) == stored(tables)
    assert len(list(shared.iterdir())) == 35


def processes_of(job: str) -> list[int]:
    """Our program in a job of this cluster, the shell above it, and the slurmstepd above that."""
    marks = {f"SLURM_CONF={os.environ['SLURM_CONF']}".encode(), f"SLURM_JOB_ID={job}".encode()}
    parents = {}
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if marks <= set((process / "environ").read_bytes().split(b"\0")):
                parents[int(process.name)] = int((process / "stat").read_text().rpartition(")")[2].split()[1])
    [program] = set(parents) - set(parents.values())
    return [program, parents[program], parents[parents[program]]]


@pytest.mark.parametrize("cluster", [8], indirect=True)
@pytest.mark.parametrize("policy", ["--no-requeue", "--requeue"])
def test_a_node_dies_while_it_writes_and_the_same_command_finishes_the_set(cluster, tables, tmp_path, policy) -> None:
    draft = tmp_path / "KQvKR.mtb.part.new"
    with open(tmp_path / "KQvKR.mtb.part", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        jobs = submit(tmp_path, policy)
        job = jobs["KQvKR"]
        wait_for(lambda: len(stored(tmp_path)) == 31)
        wait_for(lambda: slurm("squeue", "-h", "-t", "RUNNING,COMPLETING", "-o", "%i").split() == [job])
        used = slurm("squeue", "-h", "-t", "all", "-o", "%N").split()
        assert set(used) == set(cluster)

        node = slurm("squeue", "-h", "-j", job, "-o", "%N").strip()
        program, shell, step = processes_of(job)
        cluster[node].kill()
        os.kill(step, signal.SIGKILL)
        os.kill(shell, signal.SIGKILL)
        # So that the program dies at a known point, the system kills it when the table has so many bytes.
        resource.prlimit(program, resource.RLIMIT_CORE, (0, 0))
        resource.prlimit(program, resource.RLIMIT_FSIZE, (200_000, 200_000))
    wait_for(lambda: draft.exists() and draft.stat().st_size == 200_000)
    wait_for(lambda: "down" in slurm("sinfo", "-h", "-n", node, "-o", "%t"))
    assert len(stored(tmp_path)) == 31

    again = set(submit(tmp_path, policy))
    assert again == ({"KQvKR", "KQvKP", "KRvKP", "KPvKP"} if policy == "--no-requeue" else set())
    wait_for(lambda: not slurm("squeue", "-h"))
    assert stored(tmp_path) == stored(tables) and len(list(tmp_path.iterdir())) == 35


def test_no_table_is_in_the_queue_twice(cluster, tmp_path, monkeypatch):
    shared = tmp_path / 'a "shared" | folder'
    rook = ["KQvKR"]
    theirs = ["--hold", "-J", "mine", "--comment", "my words", "-o", "/dev/null", "-p", "hidden", "--mem-per-cpu=900"]
    with ThreadPoolExecutor() as pool:
        at_once = list(pool.map(lambda _: submit(shared, *theirs, endings=rook), range(3)))
    assert sorted(map(len, at_once)) == [0, 0, 3]
    jobs = max(at_once, key=len)
    assert slurm("squeue", "--all", "-h", "-j", jobs["KQvK"], "-o", "%j %m %k").startswith("mine 900M my words ")

    (tmp_path / "link").symlink_to(shared)
    with monkeypatch.context() as patch:
        patch.setenv("SQUEUE_PARTITION", "all")
        for spelling in (f"{shared}/", shared / ".." / shared.name, tmp_path / "link"):
            assert submit(spelling, endings=rook) == {}
    assert len(submit(tmp_path / "another", "--hold", endings=["KQvK"])) == 1

    slurm("scancel", jobs["KRvK"])
    assert set(submit(shared, "--hold", endings=rook)) == {"KRvK", "KQvKR"}
    assert len(slurm("squeue", "--all", "-h").splitlines()) == 4


def test_a_job_has_the_whole_node_and_waits_for_the_users_job_and_for_ours(cluster, tmp_path):
    theirs = slurm("sbatch", "--parsable", "--hold", "-o", "/dev/null", "--wrap=true").strip()
    jobs = submit(tmp_path, "-d", f"afterok:{theirs}", endings=["KQvKR"])
    waits = {name: set(re.findall(r"\d+", slurm("squeue", "-h", "-j", job, "-o", "%E"))) for name, job in jobs.items()}
    assert waits == {"KQvK": {theirs}, "KRvK": {theirs}, "KQvKR": {theirs, jobs["KQvK"], jobs["KRvK"]}}

    # The job waits for this lock on its table, and so keeps running.
    with open(tmp_path / "KQvKR.mtb.part", "w") as claim:
        fcntl.flock(claim, fcntl.LOCK_EX)
        slurm("scontrol", "release", theirs)
        wait_for(lambda: slurm("squeue", "-h", "-j", jobs["KQvKR"], "-o", "%T %C").split() == ["RUNNING", "4"])
    wait_for(lambda: not slurm("squeue", "-h"))


def test_a_suspended_job_is_not_sent_again_and_has_room_for_slurm(cluster, tmp_path):
    # The job waits for this lock on its table, and so keeps running.
    with open(tmp_path / "KQvK.mtb.part", "w") as claim:
        fcntl.flock(claim, fcntl.LOCK_EX)
        job = submit(tmp_path, endings=["KQvK"])["KQvK"]
        wait_for(lambda: "RUNNING" in slurm("squeue", "-h", "-o", "%T"))
        slurm("scontrol", "suspend", job)
        assert slurm("squeue", "-h", "-o", "%T").strip() == "SUSPENDED"
        assert submit(tmp_path, endings=["KQvK"]) == {}

        allowed = int(slurm("squeue", "-h", "-o", "%m").strip().removesuffix("M"))
        used = int(re.search(r"--memory (\d+)MiB", slurm("scontrol", "write", "batch_script", job, "-"))[1])
        assert allowed >= used + 256
        slurm("scontrol", "resume", job)
    wait_for(lambda: not slurm("squeue", "-h"))
    assert (tmp_path / "KQvK.mtb").exists()
