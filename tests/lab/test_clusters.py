import contextlib
import json
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from dask import config
from distributed import Client

from freeciv_tms.lab import LabError, run_experiment
from tests.lab.races import Race

ROOT = Path(__file__).parents[2]


def players(report):
    """The processes that played the games."""
    results = [json.loads(p.read_text()) for p in Path(report.figures["results"]).glob("*.json")]
    return {result["figures"]["pid"] for result in results}


@contextlib.contextmanager
def dask(program, *arguments):
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments, *quiet]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def test_the_local_cluster_stays_on_loopback_and_outlives_a_dying_game(tmp_path):
    listening = set()

    def look(*progress):
        for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                listening.update(
                    c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"
                )

    with config.set({"distributed.scheduler.allowed-failures": 0}):
        report = run_experiment(Race(dies=True), results=tmp_path, workers=2, progress=look)
    assert [crash["trial"] for crash in report.figures["crashes"]] == ["seed 2, hare"]
    assert listening == {"127.0.0.1"}


def test_games_are_shared_among_the_workers_of_a_scheduler(tmp_path):
    card = tmp_path / "scheduler.json"
    work = ("worker", "--scheduler-file", card, "--nthreads", "1", "--no-nanny")
    with (
        dask("scheduler", "--port", "0", "--scheduler-file", card),
        dask(*work) as first,
        dask(*work) as second,
        Client(scheduler_file=str(card), timeout=120) as client,
    ):
        client.wait_for_workers(2, timeout=120)
        address = client.scheduler.address
        report = run_experiment(Race(pause=0.2), results=tmp_path, scheduler=address)
    assert report.figures["measures"]["distance"]["difference"]["hare"]["value"] == 2
    assert players(report) == {first.pid, second.pid}


def test_a_silent_scheduler_is_a_clear_error(tmp_path, monkeypatch):
    monkeypatch.setattr("freeciv_tms.lab._cluster.PATIENCE", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(LabError, match="no dask scheduler answers"):
            run_experiment(Race(), results=tmp_path, scheduler=address)
