"""Runs the engine and its peers on the same workloads, checks that they agree, and prints ratios.

    python -m benchmarks.engine [SECTION ...] [--rounds N]

A step's time is its least CPU time over the rounds.
"""

import argparse
import importlib
import json
import sys
from contextlib import ExitStack
from statistics import mean
from subprocess import PIPE, Popen

import attrs

OURS = "with_freeciv_tms.Ours"
PLAIN = "empire.PlainPython"


@attrs.frozen
class Result:
    seconds: list
    digests: list
    peaks: list
    resident: list

    @property
    def turn(self):
        return mean(self.seconds[1:])

    @property
    def peak(self):
        return self.peaks[-1]


def _round(entries, turns):
    """Each (player, workload) in a process of its own. They take turns, and so share any noise."""
    command = [sys.executable, "-m", "benchmarks.engine.worker"]
    with ExitStack() as stack:
        workers = [
            stack.enter_context(Popen([*command, *entry, str(turns)], stdin=PIPE, stdout=PIPE))
            for entry in entries
        ]
        steps = [[_step(worker) for worker in workers] for _ in range(turns + 1)]
    return [Result(*zip(*figures, strict=True)) for figures in zip(*steps, strict=True)]


def _step(worker):
    worker.stdin.write(b"\n")
    worker.stdin.flush()
    return json.loads(worker.stdout.readline() or sys.exit(f"{worker.args[3]} failed"))


def _best(entries, rounds, turns=20):
    results = []
    for runs in zip(*(_round(entries, turns) for _ in range(rounds)), strict=True):
        seconds = [min(times) for times in zip(*(run.seconds for run in runs), strict=True)]
        results.append(attrs.evolve(runs[0], seconds=seconds))
    return results


def compare(title, workload, players, rounds, turns=20):
    """`players` maps labels to classes, with ours first."""
    entries = [(player, workload) for player in players.values()]
    results = dict(zip(players, _best(entries, rounds, turns), strict=True))
    ours = next(iter(results.values()))
    print(f"\n{title}\n{'':24}{'load ms':>10}{'turn ms':>10}{'MB':>7}   as multiples of ours")
    for label, result in results.items():
        if result.digests != ours.digests:
            sys.exit(f"{label} and this engine disagree")
        load, turn = result.seconds[0], result.turn
        ratios = load / ours.seconds[0], turn / ours.turn, result.peak / ours.peak
        print(
            f"{label:24}{1000 * load:10.1f}{1000 * turn:10.1f}{result.peak:7.1f}   "
            + "".join(f"{ratio:8.2f}" for ratio in ratios),
            flush=True,
        )


def clips(rounds):
    players = {
        "freeciv_tms": OURS,
        "freeciv_tms, replace": "with_freeciv_tms.OursReplacing",
        "CLIPS, tuned": "with_clips.TunedClips",
        "CLIPS, log in memory": "with_clips.InMemoryClips",
        "plain Python": PLAIN,
    }
    compare("Empire, 300 cities", "300", players, rounds)


def peers(rounds):
    players = {"clingo": "with_clingo.Clingo", "pyDatalog": "with_pydatalog.PyDatalog"}
    compare("Empire, 300 cities, 4 turns", "300", {"freeciv_tms": OURS, **players}, 1, turns=4)
    players = {"freeciv_tms": OURS, "experta": "with_experta.Experta"}
    compare("Empire, 30 cities, 4 turns", "30", players, 1, turns=4)


def propagation(rounds):
    players = {
        "freeciv_tms": "propagation.Ours",
        "freeciv_tms, one by one": "propagation.OneByOne",
        "ltms.LTMS": "propagation.Ltms",
    }
    compare("Propagation (a turn is 1,000 calls)", "propagation", players, rounds)


def closure(rounds):
    players = {"freeciv_tms": "closure.Ours", "plain Python": "closure.PlainPython"}
    for shape in ("acyclic", "cyclic"):
        compare(f"Closure, {shape}", shape, players, rounds)


def scale(rounds):
    small, large = _best([(OURS, "300"), (OURS, "3000")], min(rounds, 2))
    if large.digests[:3] != _round([(PLAIN, "3000")], 2)[0].digests:
        sys.exit("plain Python and this engine disagree")
    print(
        "\n3,000 cities against 300, per city:"
        f" load {large.seconds[0] / small.seconds[0] / 10:.2f},"
        f" turn {large.turn / small.turn / 10:.2f}, memory {large.peak / small.peak / 10:.2f}"
    )


def endurance(rounds):
    resident = _round([(OURS, "100")], 2000)[0].resident
    figures = ", ".join(f"turn {turn}: {resident[turn]:.1f}" for turn in (200, 500, 1000, 2000))
    print(f"\nResident MB over 2,000 turns of 100 cities: {figures}")


def growth(rounds):
    importlib.import_module("benchmarks.engine.growth").report(rounds)


SECTIONS = {
    run.__name__: run for run in (clips, peers, propagation, closure, scale, growth, endurance)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()}; choose from {', '.join(SECTIONS)}")
    for section in arguments.sections or SECTIONS:
        SECTIONS[section](arguments.rounds)
