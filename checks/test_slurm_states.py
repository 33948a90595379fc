"""`build --slurm` against stand-ins for sbatch and squeue, for the states that a test cluster never stays in."""

import os

import pytest

from conftest import matebase

SBATCH = """#!/bin/sh
for word; do case $word in --comment=*) echo "${word#--comment=}" >>"$0.sent";; esac; done
echo 7
"""
SQUEUE = """#!/bin/sh
sed "s/^/7|$STATE|None|/" "$(dirname "$0")/sbatch.sent"
"""


@pytest.mark.parametrize(
    ("state", "submissions"),
    [("CONFIGURING", 1), ("REQUEUE_HOLD", 1), ("STAGE_OUT", 1), ("NODE_FAIL", 2), ("TIMEOUT", 2)],
)
def test_a_job_is_sent_again_only_if_it_has_ended(tmp_path, monkeypatch, state, submissions):
    for name, script in [("sbatch", SBATCH), ("squeue", SQUEUE), ("sbatch.sent", "")]:
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("STATE", state)
    for _ in range(2):
        matebase("build", "KQvK", "--slurm", "--tables", tmp_path / "tables")
    assert len((tmp_path / "sbatch.sent").read_text().splitlines()) == submissions
