"""Plays one workload on one engine, in a process of its own, and prints the measurements as JSON.

It plays a step for each line of input, so that several engines can take turns step by step.

    yes | python -m benchmarks.engine.worker MODULE.CLASS WORKLOAD TURNS
"""

import gc
import importlib
import json
import sys
import time
import zlib
from itertools import islice
from pathlib import Path

from benchmarks.engine import empire


def _steps(workload, turns):
    if workload.isdigit():
        return empire.steps(int(workload), turns)
    name = "propagation" if workload == "propagation" else "closure"
    steps = importlib.import_module(f"benchmarks.engine.{name}").steps
    return list(islice(steps() if name == workload else steps(workload == "cyclic"), turns + 1))


def _megabytes(key):
    status = Path("/proc/self/status").read_text()
    return int(status.split(f"{key}:")[1].split()[0]) / 1024


def _digest(facts):
    """The number of facts and a sum of their hashes, so that no set of them is kept."""
    hashes = [zlib.crc32(repr(fact).encode()) for fact in facts]
    return len(hashes), sum(hashes)


def measure(player_class, workload, turns):
    if workload.isdigit():  # A small game first, so that compiling the rules is left out.
        player = player_class()
        for step in empire.steps(3, min(turns, 10)):
            player.play(player.prepare(step))
    steps = _steps(workload, turns)
    player = player_class()
    gc.collect()
    gc.freeze()  # The collector need not walk the workload itself.
    Path("/proc/self/clear_refs").write_text("5")  # Start the peak afresh.
    baseline = _megabytes("VmRSS")
    for step in steps:
        prepared = player.prepare(step)
        input()
        start = time.process_time()
        result = player.play(prepared)
        seconds = time.process_time() - start
        digest = [_digest(facts) for facts in player.read(result)]
        del prepared, result
        yield seconds, digest, _megabytes("VmHWM") - baseline, _megabytes("VmRSS") - baseline


if __name__ == "__main__":
    module, name = sys.argv[1].split(".")
    chosen = getattr(importlib.import_module(f"benchmarks.engine.{module}"), name)
    for figures in measure(chosen, sys.argv[2], int(sys.argv[3])):
        print(json.dumps(figures), flush=True)
