"""`build --slurm` against a real Slurm of one node, on loopback."""

import fcntl
import getpass
import re
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from conftest import matebase

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/none
CredType=cred/none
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
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
NodeName={host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=4000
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


@pytest.fixture
def cluster(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("slurm")
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        ports = [free.getsockname()[1] for free in (one, other)]
    host = socket.gethostname().split(".")[0]
    text = CONFIGURATION.format(host=host, ports=ports, user=getpass.getuser(), folder=folder)
    (folder / "slurm.conf").write_text(text)
    monkeypatch.setenv("SLURM_CONF", str(folder / "slurm.conf"))
    daemons = [subprocess.Popen([name, "-D"]) for name in ("slurmctld", "slurmd")]
    try:
        wait_for(lambda: any(daemon.poll() for daemon in daemons) or "idle" in slurm("sinfo", "-h"))
        assert not any(daemon.poll() for daemon in daemons)
        yield
    finally:
        for daemon in daemons:
            daemon.terminate()
            daemon.wait()


def test_a_cancelled_job_is_sent_again_and_all_tables_equal_local_ones(cluster, tables, tmp_path):
    shared = tmp_path / "it's shared"

    def stored():
        return {path.name: path.read_bytes() for path in shared.glob("*.mtb")}

    jobs = submit(shared, "--hold")
    assert len(jobs) == 35
    assert submit(shared) == {}

    slurm("scancel", jobs.pop("KQvKR"))
    slurm("scontrol", "release", ",".join(jobs.values()))
    wait_for(lambda: not slurm("squeue", "-h"))
    assert len(stored()) == 31

    assert set(submit(shared)) == {"KQvKR", "KQvKP", "KRvKP", "KPvKP"}
    wait_for(lambda: not slurm("squeue", "-h"))
    assert stored() == {path.name: path.read_bytes() for path in tables.glob("*.mtb")}
    assert len(list(shared.iterdir())) == 35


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
