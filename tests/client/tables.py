"""A seat at a real server, with the console at hand to set the scene."""

import contextlib

from freeciv_tms.client import FoundCity, connect, private_server
from tests.servers import program

QUIET_WORLD = {"size": 1, "huts": 0, "barbarians": "DISABLED", "animals": 0, "disasters": 0}


class Table:
    def __init__(self, server, client):
        self.server, self.client = server, client

    @property
    def game(self):
        return self.client.game

    def lua(self, code):
        """Change the game behind the player's back, and let the client hear of it."""
        self.server.command(f"lua cmd we = find.player({self.game.player.number}); {code}")
        self.client.figures()

    def create(self, unit_type, position, owner="we"):
        before = {*self.game.units, *self.game.foreign_units}
        self.lua(
            f"edit.create_unit({owner}, find.tile{position},"
            f" find.unit_type('{unit_type}'), 0, nil, -1)"
        )
        [unit] = {*self.game.units, *self.game.foreign_units} - before
        return unit

    def learn(self, *techs):
        for tech in techs:
            self.lua(f"edit.give_tech(we, find.tech_type('{tech}'), 0, false, 'script')")

    def unit(self, unit_type):
        return next(unit for unit in self.game.units.values() if unit.type == unit_type)

    def found(self):
        assert self.client.give(FoundCity(self.unit("Settlers").id))
        return [*self.game.cities.values()][-1]

    def land_near(self, position):
        """The neighbouring tiles that are dry, and where a road needs no bridge."""
        game = self.game
        return [
            near
            for near in game.map.grid.neighbours(position)
            if not game.ruleset.terrains[game.map.tiles[near].terrain].oceanic
            and "River" not in game.map.tiles[near].extras
        ]


@contextlib.contextmanager
def table(version="3.0", *, seat=None, settings=None, **options):
    with (
        private_server(
            program=program(version), settings=QUIET_WORLD | (settings or {}), **options
        ) as server,
        connect(server.port) as client,
    ):
        if seat:
            server.hand_over(client.user, seat)
        client.start()
        yield Table(server, client)
