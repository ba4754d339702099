"""A seat at a real server, with the means to set the scene.

Units, cities, terrain, techs and gold are made by Lua, at once. Buildings, sizes, treaties and
spaceships are beyond Lua in 3.0, so `edit` changes a save and plays on from it on a new server:
after that, take `server`, `client` and `game` from the table again.
"""

import contextlib
import gzip
import tempfile
from pathlib import Path

from freeciv_tms.client import FoundCity, connect, private_server
from tests.client.scenes import Scene
from tests.servers import program

QUIET_WORLD = {"size": 1, "huts": 0, "barbarians": "DISABLED", "animals": 0, "disasters": 0}


class Table:
    def __init__(self, stack, runner):
        self._stack, self._runner = stack, runner

    def _sit(self, **options):
        self.server = self._stack.enter_context(private_server(program=self._runner, **options))
        self.client = self._stack.enter_context(connect(self.server.port))

    @property
    def game(self):
        return self.client.game

    def lua(self, code):
        """Change the game behind the player's back, and let the client hear of it."""
        self.server.command(f"lua cmd we = find.player({self.game.player.number}); {code}")
        self.client.figures()

    def create(self, unit_type, position, owner=None, *, veteran=0, hp=-1, moves=-1, home=None):
        """A new unit's id, or None if we cannot see it. An owner is a player's number.

        A foreign city shows as occupied by it only after an `edit`.
        """
        before = {*self.game.units, *self.game.foreign_units}
        player = self._player(owner)
        city = f"find.city({player}, {home})" if home else "nil"
        self.lua(
            f"edit.create_unit_full({player}, find.tile{position}, find.unit_type('{unit_type}'),"
            f" {veteran}, {city}, {moves}, {hp}, nil)"
        )
        new = {*self.game.units, *self.game.foreign_units} - before
        assert new or owner is not None, f"no {unit_type} can stand at {position}"
        return max(new, default=None)

    def clear(self, *positions):
        """Remove every unit from these tiles."""
        for position in positions:
            self.lua(
                f"local all = {{}}; for u in find.tile{position}:units_iterate() do"
                " table.insert(all, u) end;"
                " for _, u in ipairs(all) do edit.unit_kill(u, 'editor', nil) end"
            )

    def city(self, position, owner=None):
        """A new city, as far as we can see it."""
        name = "Town {}-{}".format(*position)
        self.lua(f"edit.create_city({self._player(owner)}, find.tile{position}, '{name}')")
        return self.game.city_at(position)

    def paint(self, terrain, *positions, extras=()):
        """Make these tiles of one terrain, with just these extras."""
        gone = "".join(f"edit.remove_extra(t, '{name}'); " for name in ("River", "Fortress"))
        added = "".join(f"edit.create_extra(t, '{name}'); " for name in extras)
        for position in positions:
            change = f"edit.change_terrain(t, find.terrain('{terrain}'))"
            self.lua(f"local t = find.tile{position}; {gone}{change}; {added}")

    def row(self, length):
        """A straight line of grassland tiles, three wide, far from every unit and city."""
        game, grid = self.game, self.game.map.grid
        assert len(game.map.tiles) == len(grid.positions()), "set revealmap to START"
        taken = self._taken()
        lines = (
            [grid.offset(start, step, 0) for step in range(length)] for start in grid.positions()
        )
        line = max(
            (line for line in lines if all(p and 3 < p[1] < grid.height - 4 for p in line)),
            key=lambda line: min(grid.distance(p, other) for p in line[::2] for other in taken),
        )
        self.paint("Grassland", *sorted({near for p in line for near in grid.neighbours(p)}))
        return line

    def pay(self, gold, owner=None):
        self.lua(f"edit.change_gold({self._player(owner)}, {gold})")

    def still(self, *rivals):
        """Take rivals from the AI, so that they never move, and never answer a proposal."""
        self.server.command("set turnblock disabled")
        for number in rivals:
            self.server.command(f'aitoggle "{self.game.rivals[number].name}"')
        self.client.figures()

    @contextlib.contextmanager
    def edit(self):
        """Yield the game as a `Scene` to change, and then play on from that."""
        us = self.game.player.number
        with tempfile.TemporaryDirectory() as folder:
            scene = self._scene(folder)
            yield scene
            Path(folder, "edited.sav").write_text(scene.text, encoding="utf-8")
            self._stack.close()
            self._sit(save=Path(folder, "edited.sav"))
        self.client.start(player=us)

    def _scene(self, folder):
        packed = self.server.save(Path(folder, "game.sav.gz")).read_bytes()
        return Scene(gzip.decompress(packed).decode(), self.game.player.number)

    def _taken(self):
        with tempfile.TemporaryDirectory() as folder:
            return self._scene(folder).occupied()

    def _player(self, owner):
        return "we" if owner is None else f"find.player({owner})"

    def learn(self, *techs, owner=None):
        for tech in techs:
            what = f"find.tech_type('{tech}')"
            self.lua(f"edit.give_tech({self._player(owner)}, {what}, 0, false, 'script')")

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
def table(version="3.0", *, seat=None, settings=None, runner=None, **options):
    """A game that has begun. `runner` is a program to start in place of the version's server."""
    with contextlib.ExitStack() as stack:
        t = Table(stack, runner or program(version))
        t._sit(settings=QUIET_WORLD | (settings or {}), **options)
        if seat:
            t.server.hand_over(t.client.user, seat)
        t.client.start()
        yield t


@contextlib.contextmanager
def stage(version="3.0", *, still=True, settings=None, **options):
    """A table with the whole map in sight and one rival, player 1, who by default never moves."""
    known = {"revealmap": "START", "fogofwar": False} | (settings or {})
    with table(version, seed=3, rivals=1, settings=known, **options) as t:
        if still:
            t.still(1)
        yield t
