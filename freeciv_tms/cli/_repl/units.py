"""REPL commands that list our units and, in a live game, give orders."""

import ast
from typing import Any

import attrs

from freeciv_tms._hints import did_you_mean
from freeciv_tms.cli._repl.commands import Topic
from freeciv_tms.cli._repl.session import ReplError, Session
from freeciv_tms.cli._shared.screen import Cell
from freeciv_tms.cli._shared.units import unit_row, units_of
from freeciv_tms.cli._words import Words, counted
from freeciv_tms.engine import ANY
from freeciv_tms.game import Grid

topic = Topic("Units and orders")

_OF_TILES = ("tile", "path", "target", "worked")  # the orders' fields that can hold tiles


@topic.command("units", "[CITY | TYPE]")
def units(session: Session, text: str) -> None:
    """List our units, those of a type, or those that a city holds or supports."""
    words = session.words
    rows: list[list[Cell]] = [
        [*unit_row(words, unit), words.places.coordinates(unit.position)]
        for unit in units_of(words, text.strip("\"'"))
    ]
    if rows:
        headings = ["Id", "Unit", "Where", "Home", "Health", "Moves", "Doing", "Tile"]
        session.screen.table(headings, rows)
    session.screen.note(f"{counted(len(rows), 'unit')}.")


@topic.command("order", "[ORDER]")
def order(session: Session, text: str) -> None:
    """In a live game, give an order. Alone, it lists the orders.

    order Produce(Tver, "Temple")
    order Move(104, [(31, 12), (32, 12)])

    A unit goes by the id that `units` shows, and a tile as the game's client shows it.
    """
    from freeciv_tms.cli._shared.orders import ORDERS, meaning, signature

    if not text:
        rows: list[list[Cell]] = [[signature(name), meaning(name)] for name in ORDERS]
        session.screen.table(["Order", "Does"], rows)
        return
    (client, _), reader = session.seat(), session.reader()
    match reader.parse(text):
        case [ast.Call(ast.Name(name), arguments, keywords)] if name in ORDERS:
            values = [reader.value(each, {}) for each in arguments]
            named = {str(each.arg): reader.value(each.value, {}) for each in keywords}
        case _:
            hint = did_you_mean(text.partition("(")[0], ORDERS, otherwise="`order` lists them")
            raise ReplError(f'write one order, such as Produce(Tver, "Temple"){hint}')
    if ANY in (*values, *named.values()):
        raise ReplError("give every field a value; a word in lower case needs quotes")
    try:
        typed: Any = ORDERS[name](*values, **named)
    except (TypeError, ValueError):
        raise ReplError(f"the form is {signature(name)}") from None
    grid = client.game.map.grid
    tiles = {
        field: _in_the_save(grid, getattr(typed, field))
        for field in _OF_TILES
        if hasattr(typed, field)
    }
    outcome = client.give(attrs.evolve(typed, **tiles))
    if not outcome:
        reason = Words(client.game).text(outcome.reason)
        raise ReplError(f"the order was {outcome.status}: {reason}")
    session.screen.say("Done.")


def _in_the_save(grid: Grid, value: object) -> object:
    """The value, with each tile in the coordinates that orders take."""
    match value:
        case (int(x), int(y)):
            return grid.from_map(x, y)
        case tuple() | frozenset():
            return type(value)(_in_the_save(grid, each) for each in value)
    return value
