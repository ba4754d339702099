"""Prices and views in live games, held against the server's on every turn.

    python benchmarks/prices.py [--server PROGRAM]... [--seed 1] [--turns 100]

Freeciv's AI plays our nation in classic and civ2civ3, against three rivals. Each turn a meddler
sends gifts of shields to a few cities, changes what they build, sometimes buys, and takes up every
tech that can be researched. Every tenth turn the live game is compared with a save of that moment.
"""

import argparse
import collections
import random
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import attrs

from freeciv_tms import client as orders
from freeciv_tms.client import Client, Server, connect, private_server
from freeciv_tms.economy import Economy
from freeciv_tms.game import Game, Production, load_game

CITIES_A_TURN = 3
PURSE = 50  # the gold that is left after a purchase

NOT_COMPARED = {
    # An AI's own mind, which only a save keeps.
    "traits", "war_countdowns",
    # What the server told, which is compared through `bulbs_to` and `tech_upkeep`.
    "tech_costs", "tech_upkeep",
    # The server changes these in the AI's move, and sends them only when the next turn begins.
    "attitude", "attitudes", "contact_turns_left", "automated",
}  # fmt: skip
UNSENT = {(3, 0): {"born", "original_owner"}, (3, 1): {"born"}, (3, 2): set[str]()}


def differences(live: Game, saved: Game) -> list[str]:
    """Each field in which a live game and a save of the same moment differ."""
    skipped = {"ruleset", *NOT_COMPARED, *UNSENT[live.ruleset.version]}

    def compare(ours: Any, theirs: Any, place: str) -> Iterator[str]:
        if attrs.has(type(ours)) and type(ours) is type(theirs):
            # Nor is a client told when the AI drops a destination that it gave no orders for.
            unordered = () if getattr(ours, "has_orders", True) else ["destination"]
            for name in attrs.fields_dict(type(ours)).keys() - {*skipped, *unordered}:
                yield from compare(getattr(ours, name), getattr(theirs, name), f"{place}.{name}")
        elif isinstance(ours, Mapping) and isinstance(theirs, Mapping):
            for key in ours.keys() | theirs.keys():
                yield from compare(ours.get(key), theirs.get(key), f"{place}[{key}]")
        elif isinstance(ours, tuple) and isinstance(theirs, tuple) and len(ours) == len(theirs):
            for n, pair in enumerate(zip(ours, theirs, strict=True)):
                yield from compare(*pair, f"{place}[{n}]")
        elif isinstance(ours, frozenset) and isinstance(theirs, frozenset) and ours != theirs:
            yield f"{place}: only live {sorted(ours - theirs)}, only saved {sorted(theirs - ours)}"
        elif ours != theirs and not (place.endswith(".value") and theirs is None):
            yield f"{place}: live {ours!r}, saved {theirs!r}"

    def research(game: Game) -> dict[str, int]:
        return {"upkeep": game.tech_upkeep} | {t: game.bulbs_to(t) for t in game.ruleset.techs}

    return sorted([*compare(live, saved, "game"), *compare(research(live), research(saved), "")])


class Meddler:
    """Gives orders whose price the model foretells, and counts how often it was right."""

    def __init__(self, server: Server, client: Client, seed: int) -> None:
        self._server, self._client, self._dice = server, client, random.Random(seed)
        self.checked = collections.Counter[str]()
        self.wrong: list[str] = []
        self.unlike: list[str] = []  # where the server has not told the client of a change

    def meddle(self) -> None:
        cities = sorted(self._client.game.cities)
        self._toggle_ai()  # Most levels of the AI lose nothing by a change.
        self._try_techs()
        for city in self._dice.sample(cities, min(len(cities), CITIES_A_TURN)):
            self._try_items(city)
        self._toggle_ai()

    def compare_with_save(self) -> None:
        self._client.figures()
        live = self._client.game
        with tempfile.TemporaryDirectory() as folder:
            saved = load_game(self._server.save(Path(folder, "now.sav.gz")), live.player.number)
        self.checked["views"] += 1
        self.unlike += [f"turn {live.turn}, {each}" for each in differences(live, saved)]

    def _try_techs(self) -> None:
        start = self._client.game.player
        self._check("upkeep", "upkeep", untold(self._client.game).tech_upkeep, start.tech_upkeep)
        for name, tech in self._client.game.ruleset.techs.items():
            within_reach = name not in start.techs and set(tech.parents) <= start.techs
            if within_reach and self._client.give(orders.Research(name)):
                game = self._client.game
                if game.player.researching == name:
                    told = max(0, game.player.tech_costs[name] - game.player.bulbs)
                    self._check("techs", name, untold(game).bulbs_to(name), told)
        if start.researching:
            self._client.give(orders.Research(start.researching))

    def _try_items(self, id: int) -> None:
        game, dice = self._client.game, self._dice
        city, first = game.cities[id], game.cities[id].production
        kinds = [
            [
                Production("unit", name)
                for name, unit in game.ruleset.unit_types.items()
                if "NoBuild" not in unit.flags and game.meets(unit.reqs, city=city)
            ],
            *(
                [
                    Production("building", name)
                    for name, building in game.ruleset.buildings.items()
                    if building.is_wonder == wonder and game.meets(building.reqs, city=city)
                ]
                for wonder in (False, True)
            ),
        ]
        for items in dice.sample(kinds, len(kinds)):
            if items and self._change(id, dice.choice(items)) and dice.random() < 0.1:
                self._send_gift(id, dice.choice(["Caravan", "Warriors"]))
        if first:
            self._change(id, first)
        if dice.random() < 0.2:
            self._buy(id)

    def _change(self, id: int, item: Production) -> bool:
        before = self._client.game
        if item == before.cities[id].production:
            return False
        foretold = Economy(before).city(id).shields_towards(item)
        if not self._client.give(orders.Produce(id, item)):
            return False
        city = self._client.game.cities[id]
        self._check("changes", f"{item.name} in {city.name}", foretold, city.shield_stock)
        self.checked["changes with gifts"] += bool(city.caravan_shields or city.disbanded_shields)
        return True

    def _send_gift(self, id: int, kind: str) -> None:
        before = self._client.game
        where = f"find.tile{before.cities[id].position}"
        self._lua(f"edit.create_unit(we, {where}, find.unit_type('{kind}'), 0, nil, -1)")
        for unit in self._client.game.units.keys() - before.units.keys():
            if not self._client.give(orders.Perform(unit, "Help Wonder")):
                self._client.give(orders.Disband(unit))

    def _buy(self, id: int) -> None:
        game = self._client.game
        item = game.cities[id].production
        assert item is not None
        price = Economy(game).city(id).buy_cost(item)
        if price and not game.cities[id].did_buy:
            self._lua(f"edit.change_gold(we, {price + PURSE} - we:gold())")
            if self._client.give(orders.Buy(id)):
                self._check(
                    "purchases", item.name, price, price + PURSE - self._client.game.player.gold
                )

    def _toggle_ai(self) -> None:
        self._server.command(f'aitoggle "{self._client.game.player.name}"')
        self._client.figures()

    def _lua(self, code: str) -> None:
        self._server.command(f"lua cmd we = find.player({self._client.game.player.number}); {code}")
        self._client.figures()

    def _check(self, kind: str, what: str, ours: object, theirs: object) -> None:
        self.checked[kind] += 1
        if ours != theirs:
            self.wrong.append(f"turn {self._client.game.turn}, {what}: {ours}, not {theirs}")


def untold(game: Game) -> Game:
    """The game without the figures that the server told, so that the model must reckon them."""
    return attrs.evolve(game, player=attrs.evolve(game.player, tech_costs={}, tech_upkeep=None))


def audit(turns: int, *, seed: int = 1, seat: str = "hard", **options: Any) -> Meddler:
    """Play one game. The options are those of `private_server`."""
    with private_server(seed=seed, **options) as server, connect(server.port) as client:
        server.hand_over(client.user, seat)
        client.start()
        meddler = Meddler(server, client, seed)
        for game in client.turns(turns):
            if game.turn % 10 == 0:
                meddler.compare_with_save()
            meddler.meddle()
    return meddler


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--server", action="append", metavar="PROGRAM")
    parser.add_argument("--ruleset", action="append")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--turns", type=int, default=100)
    given, faults = parser.parse_args(), 0
    for program in given.server or [None]:
        for ruleset in given.ruleset or ("classic", "civ2civ3"):
            game = {"program": program, "ruleset": ruleset, "rivals": 3, "settings": {"size": 1}}
            found = audit(given.turns, seed=given.seed, **game)
            print(program or "freeciv-server", ruleset, dict(found.checked), flush=True)
            print(f"{len(found.wrong)} wrong", *found.wrong, sep="\n  ", flush=True)
            print(f"{len(found.unlike)} fields unlike a save's", *found.unlike, sep="\n  ")
            faults += len(found.wrong)
    return faults > 0


if __name__ == "__main__":
    sys.exit(main())
