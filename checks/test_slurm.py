"""`build --slurm` against a real Slurm of one node, on loopback."""

import getpass
import re
import socket
import subprocess
import time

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
"""


def slurm(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout


def wait_for(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline, slurm("squeue") + slurm("sinfo")
        time.sleep(0.3)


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

    def submit(*options):
        said = matebase("build", "--men", 4, "--slurm", "--tables", shared, "--", *options).decode()
        return dict(re.findall(r"^(\w+) +job (\d+)$", said, re.MULTILINE))

    def stored():
        return {path.name: path.read_bytes() for path in shared.glob("*.mtb")}

    jobs = submit("--hold")
    assert len(jobs) == 35
    assert submit() == {}

    slurm("scancel", jobs.pop("KQvKR"))
    slurm("scontrol", "release", ",".join(jobs.values()))
    wait_for(lambda: not slurm("squeue", "-h"))
    assert len(stored()) == 31

    assert set(submit()) == {"KQvKR", "KQvKP", "KRvKP", "KPvKP"}
    wait_for(lambda: not slurm("squeue", "-h"))
    assert stored() == {path.name: path.read_bytes() for path in tables.glob("*.mtb")}
    assert len(list(shared.iterdir())) == 35
