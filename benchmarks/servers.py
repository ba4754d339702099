"""Whole games on real servers, audited on every turn.

    python benchmarks/servers.py games [--server PROGRAM]... [--seeds 1 2] [--turns 100]
    python benchmarks/servers.py memory [--server PROGRAM] [--turns 300]

`games` plays each seed in classic and civ2civ3 against four hard rivals. Each turn it holds the
city model against the server's figures, and the agent's beliefs against those of a new agent. Then
`freeciv-tms play` plays the same seed in another process, and must make the same decisions.
The agent withholds an action that has failed, which a new one cannot know; that is no fault.
`memory` plays alone on a small map, where the empire stops growing long before the game ends.
"""

import argparse
import collections
import functools
import gc
import itertools
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs

from freeciv_tms.agent import Agent
from freeciv_tms.client import Client, connect, private_server
from freeciv_tms.economy import Economy
from freeciv_tms.engine import Fact, Not
from freeciv_tms.facts import Chosen

RULESETS = ("classic", "civ2civ3")


@attrs.define
class Audit:
    """What one game showed. The three lists of faults should be empty, or nearly."""

    version: str = ""
    turn: int = 0
    cities_checked: int = 0
    beliefs_checked: int = 0
    decisions: list[dict[str, Any]] = attrs.Factory(list)
    not_applied: list[str] = attrs.Factory(list)
    wrong_figures: list[str] = attrs.Factory(list)
    wrong_beliefs: list[str] = attrs.Factory(list)
    withheld: set[Fact] = attrs.Factory(set)
    tally: collections.Counter[str] = attrs.Factory(collections.Counter)

    def check_figures(self, client: Client) -> None:
        figures = client.figures()
        economy = Economy(client.game)
        for id, told in figures.items():
            ours = economy.city(id).report.to_json()
            self.cities_checked += 1
            self.wrong_figures += [
                f"turn {client.game.turn}, {told['name']}: {key} {ours[key]}, not {told[key]}"
                for key in told
                if ours[key] != told[key]
            ]

    def check_beliefs(self, client: Client, veteran: Agent, newcomer: Agent) -> None:
        veteran.advisor.update(client.game)
        kept, fresh = set(veteran.advisor.kb), set(newcomer.advisor.kb)
        self.beliefs_checked += len(fresh)
        self.wrong_beliefs += [
            f"turn {client.game.turn}: {'stale' if fact in kept else 'missing'} {fact!r}"
            for fact in sorted((kept ^ fresh) - self.withheld, key=repr)
        ]


def audit(program: str | None, ruleset: str, seed: int, turns: int, rivals: int = 4) -> Audit:
    found = Audit()
    with (
        private_server(program=program, ruleset=ruleset, seed=seed, rivals=rivals) as server,
        connect(server.port, patience=600) as client,
    ):
        client.start()
        new_agent = functools.partial(Agent, client, last_turn=turns)
        agent = new_agent()
        for _ in client.turns(turns):
            found.check_figures(client)
            for decision in agent.play_turn():
                found.decisions.append(json.loads(json.dumps(decision.to_json())))
                if decision.failure:
                    found.withheld.add(Not(Chosen(decision.action)))
                found.not_applied += [
                    f"turn {decision.turn}: {each.order} {each.status}: {each.reason}"
                    for each in decision.outcomes
                    if not each
                ]
            found.check_figures(client)
            found.check_beliefs(client, agent, new_agent())
        found.version = "{}.{}".format(*client.game.ruleset.version)
        found.turn, found.tally = client.game.turn, collections.Counter(client.tally)
    return found


def replay(
    program: str | None, ruleset: str, seed: int, turns: int, rivals: int = 4
) -> list[dict[str, Any]]:
    """The decisions of `freeciv-tms play`, in a process with another order of sets."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log.jsonl")
        game = f"play --seed {seed} --turns {turns} --ruleset {ruleset} --rivals {rivals}"
        subprocess.run(
            [
                *(sys.executable, "-c", "from freeciv_tms.cli import main; main()"),
                *(*game.split(), "--patience", "600", "--log", log),
                *(("--server", program) if program else ()),
            ],
            env=os.environ | {"PYTHONHASHSEED": str(seed)},
            capture_output=True,
            check=True,
        )
        return [json.loads(line) for line in log.read_text().splitlines()]


def footprints(program: str | None, turns: int, every: int) -> Iterator[tuple[int, int, int, int]]:
    """The turn, citizens, beliefs and live blocks of Python's memory, every so many turns."""
    world = {"size": 1, "landmass": 15, "barbarians": "DISABLED"}
    with (
        private_server(program=program, settings=world) as server,
        connect(server.port, patience=600) as client,
    ):
        client.start()
        agent = Agent(client)
        for _ in agent.play(turns):
            if client.game.turn % every == 0:
                gc.collect()
                citizens = sum(city.size for city in client.game.cities.values())
                yield client.game.turn, citizens, len(agent.advisor.kb), sys.getallocatedblocks()


def print_games(programs: list[str | None], seeds: list[int], turns: int) -> None:
    print(
        "| server | ruleset | seed | turns | orders | refused | stale | city reports | wrong"
        " | beliefs | wrong | same game again |\n" + "|---" * 12 + "|"
    )
    for program, ruleset, seed in itertools.product(programs, RULESETS, seeds):
        found = audit(program, ruleset, seed, turns)
        row = (
            *(found.version, ruleset, seed, found.turn),
            *(found.tally.total(), found.tally["refused"], found.tally["stale"]),
            *(found.cities_checked, len(found.wrong_figures)),
            *(found.beliefs_checked, len(found.wrong_beliefs)),
            "yes" if replay(program, ruleset, seed, turns) == found.decisions else "NO",
        )
        print("|", " | ".join(map(str, row)), "|", flush=True)
        for fault in (*found.not_applied, *found.wrong_figures[:9], *found.wrong_beliefs[:9]):
            print("   ", fault, file=sys.stderr)


def print_memory(program: str | None, turns: int) -> None:
    print("| turn | citizens | beliefs | live blocks |\n|---|---|---|---|")
    for row in footprints(program, turns, every=25):
        print("|", " | ".join(map(str, row)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["games", "memory"])
    parser.add_argument("--server", action="append", metavar="PROGRAM")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--turns", type=int)
    options = parser.parse_args()
    programs = options.server or [None]
    if options.what == "games":
        print_games(programs, options.seeds, options.turns or 100)
    else:
        print_memory(programs[0], options.turns or 300)


if __name__ == "__main__":
    main()
