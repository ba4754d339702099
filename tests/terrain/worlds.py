"""Small worlds, drawn as text."""

from functools import cache

import attrs

from freeciv_tms.game import City, Game, Grid, Map, Player, Rival, Tile, Unit, load_ruleset

LEGEND = {
    "~": ("Ocean",),
    ".": ("Grassland",),
    "p": ("Plains",),
    "f": ("Forest",),
    "^": ("Mountains",),
    "h": ("Hills",),
    "d": ("Desert",),
    "j": ("Jungle",),
    "r": ("Grassland", "River"),
    "R": ("Plains", "River"),
    "=": ("Grassland", "Road"),
    "W": ("Plains", "Wheat"),
    "G": ("Mountains", "Gold"),
    "H": ("Grassland", "Hut"),
}


@cache
def classic():
    return load_ruleset("classic", version=(3, 0))


def world(picture, *, cities=(), units=(), enemies=(), **shape):
    """A game on the map drawn; `?` is unknown. Units are (type, position), numbered from 1."""
    rows = picture.split()
    tiles = {
        (x, y): Tile(
            LEGEND[sign][0], frozenset(LEGEND[sign][1:]), continent=-1 if sign == "~" else 1
        )
        for y, row in enumerate(rows)
        for x, sign in enumerate(row)
        if sign != "?"
    }
    towns = {n: City(id=n, name=f"C{n}", owner=0, position=at) for n, at in enumerate(cities, 100)}
    for city in towns.values():
        tiles[city.position] = attrs.evolve(tiles[city.position], worked_by=city.id, owner=0)
    return Game(
        ruleset=classic(),
        turn=1,
        map=Map(Grid(len(rows[0]), len(rows), **shape), tiles, frozenset(tiles)),
        player=Player(number=0, name="We", government="Despotism"),
        cities=towns,
        units=_units(units, 0, 1),
        foreign_units=_units(enemies, 1, 50),
        rivals={1: Rival(number=1, name="They", relation="War")},
    )


def _units(units, owner, first):
    return {
        n: Unit(id=n, type=kind, owner=owner, position=at, moves_left=3)
        for n, (kind, at) in enumerate(units, first)
    }
