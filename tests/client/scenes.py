"""Changing the text of a save, for what a server's Lua cannot do. See `Table.edit`."""

import contextlib
import re

CELL = re.compile(r'"(?:[^"\\]|\\.)*"|[^,]+')


class Scene:
    def __init__(self, text, us):
        self.text, self.us = text, us
        self._players = [int(n) for n in re.findall(r"^\[player(\d+)\]$", text, re.MULTILINE)]

    def build(self, city, *buildings):
        """Add buildings to anybody's city, given by its id."""
        names = re.findall(r'"([^"]*)"', re.search(r"\nimprovement_vector=(.*)", self.text)[1])
        with self._row("c", city) as row:
            bits = list(row["improvements"].strip('"'))
            for building in buildings:
                bits[names.index(building)] = "1"
            row["improvements"] = f'"{"".join(bits)}"'

    def grow(self, city, size):
        """Bring a city up to a size. The server finds the newcomers work as it loads."""
        with self._row("c", city) as row:
            more = size - int(row["size"])
            natives = [key for key in row if key.startswith("citizen") and row[key] != "0"]
            for key in ("size", "nspe0", *natives[:1]):
                row[key] = int(row[key]) + more

    def city(self, city, **columns):
        """Set any columns of a city, such as `shield_stock=30`."""
        with self._row("c", city) as row:
            row.update(columns)

    def cities(self, player):
        """The ids of a player's cities."""
        with self._table(player, "c") as rows:
            return [int(row["id"]) for row in rows]

    def unit(self, unit, **columns):
        with self._row("u", unit) as row:
            row.update(columns)

    def fortify(self, unit):
        names = re.findall(r'"([^"]*)"', re.search(r"\nactivities_vector=(.*)", self.text)[1])
        self.unit(unit, activity=names.index("Fortified"))

    def relate(self, rival, relation, *, turns_left=0, embassy=False):
        """Put us on these terms with a rival, and in contact."""
        for player, other in ((self.us, rival), (rival, self.us)):
            with self._table(player, "diplstate") as rows:
                rows[other].update(
                    current=f'"{relation}"',
                    closest=f'"{relation}"',
                    turns_left=turns_left,
                    contact_turns_left=5,
                    embassy=str(embassy).upper(),
                )

    def set(self, player, key, value):
        """Set or add one entry of a player's, such as `government_name` to `'"Republic"'`."""
        start, end = self._section(player)
        body = re.sub(rf"\n{re.escape(key)}=.*", "", self.text[start:end], count=1)
        self.text = f"{self.text[:start]}\n{key}={value}{body}{self.text[end:]}"

    def spaceship(self, player):
        """Give a player the least ship that can fly."""
        parts = {"state": 1, "structurals": 32, "components": 2, "modules": 3}
        placed = dict.fromkeys(("fuel", "propulsion", "habitation", "life_support"), 1)
        for key, value in (
            parts | placed | {"solar_panels": 1, "structure": f'"{"1" * 32}"'}
        ).items():
            self.set(player, f"spaceship.{key}", value)

    def occupied(self):
        """The positions of everybody's units and cities."""
        found = set()
        for player in self._players:
            for name in ("u", "c"):
                with self._table(player, name) as rows:
                    found |= {(int(row["x"]), int(row["y"])) for row in rows}
        return found

    def _section(self, player):
        start = self.text.index(f"[player{player}]") + len(f"[player{player}]")
        return start, self.text.index("\n[", start)

    @contextlib.contextmanager
    def _table(self, player, name):
        pattern = re.compile(rf"\n{name}=\{{(.*?)\n\}}", re.DOTALL)
        found = pattern.search(self.text, *self._section(player))
        if not found:
            yield []
            return
        heading, *lines = found[1].split("\n")
        keys = [key.strip('"') for key in CELL.findall(heading)]
        rows = [dict(zip(keys, CELL.findall(line), strict=True)) for line in lines]
        yield rows
        body = "\n".join([heading, *(",".join(map(str, row.values())) for row in rows)])
        self.text = self.text[: found.start(1)] + body + self.text[found.end(1) :]

    @contextlib.contextmanager
    def _row(self, name, id):
        for player in self._players:
            with self._table(player, name) as rows:
                for row in rows:
                    if row["id"] == str(id):
                        yield row
                        return
        raise LookupError(f"the save has nothing with the id {id}")
