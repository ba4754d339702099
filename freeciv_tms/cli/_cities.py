"""`freeciv-tms cities`: what every city of a save makes, and how its citizens feel."""

import json
from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

import click

from freeciv_tms.cli._shared.terminal import console, printable, warn
from freeciv_tms.economy import CityModel, CityReport, Economy
from freeciv_tms.game import load_game, load_games

if TYPE_CHECKING:
    from rich.table import Table

_FIGURES = ("Size", "Food", "Shld", "Trade", "Gold", "Lux", "Sci", "Grows")
_HEADINGS = ("Id", "City", *_FIGURES, "Moods", "Notes")
_FEWEST_LETTERS = 8
_LEGEND = "Surplus a turn. Moods: happy/content/unhappy/angry +specialists. Grows: in turns."


@click.command("cities")
@click.argument("save", required=False)
@click.option("--player", help="A number, leader or nation.  [default: every player]")
@click.option("--data-dir", metavar="DIR", help="Where to look for the save's ruleset first.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
def command(save: str | None, player: str | None, data_dir: str | None, as_json: bool) -> None:
    """Show each city's output and mood, as the server computes them.

    Without SAVE, the sample game is shown.
    """
    if player is None:
        games = list(load_games(save, data_dir=data_dir).values())
    else:
        games = [load_game(save, player, data_dir=data_dir)]
    economies = [Economy(game) for game in games]
    warnings = [w for economy in economies for w in (*economy.game.warnings, *economy.warnings)]
    for warning in dict.fromkeys(warnings):
        warn(warning)
    if not as_json:
        _print([economy for economy in economies if economy.game.cities] or economies)
        return
    reports = sorted((city.report for e in economies for city in e), key=lambda report: report.id)
    document = {
        "turn": games[0].turn,
        "ruleset": games[0].ruleset.name,
        "exact": all(economy.game.exact and not economy.warnings for economy in economies),
        "cities": [report.to_json() for report in reports],
    }
    click.echo(json.dumps(document))


def _print(economies: Sequence[Economy]) -> None:
    out = console()
    out.print(f"Turn {economies[0].game.turn}, ruleset {printable(economies[0].game.ruleset.name)}")
    for economy in economies:
        out.print(f"\n{_heading(economy)}", style="bold")
        if not economy.game.cities:
            out.print("No cities.")
            continue
        rows = [(_cells(city), "red" if city.report.disorder else None) for city in economy]
        rows.append((["", "Total", *_totals([city.report for city in economy])], "bold"))
        if out.width >= _width_needed([cells for cells, _ in rows]):
            out.print(_table(rows))
        else:
            for cells, style in rows:
                out.print(_in_a_line(cells), style=style)
        if upkeep := sum(city.treasury_upkeep for city in economy):
            out.print(f"The treasury pays {upkeep} gold a turn in upkeep besides.")
    out.print(f"\n{_LEGEND}", style="dim")


def _table(rows: Sequence[tuple[list[str], str | None]]) -> "Table":
    from rich import box
    from rich.table import Column, Table

    table = Table(
        Column("Id", justify="right", no_wrap=True),
        Column("City", overflow="fold"),
        *(Column(name, justify="right", no_wrap=True) for name in _FIGURES),
        Column("Moods", no_wrap=True),
        Column("Notes", overflow="fold"),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=0,
    )
    for cells, style in rows:
        table.add_row(*cells, style=style)
    return table


def _width_needed(rows: Sequence[list[str]]) -> int:
    """The width at which no figure is cut, and names and notes keep a few letters a line."""
    columns = zip_longest(_HEADINGS, *rows, fillvalue="")
    widths = {column[0]: max(map(len, column)) for column in columns}
    widths |= {name: min(widths[name], _FEWEST_LETTERS) for name in ("City", "Notes")}
    return sum(widths.values()) + len(widths) - 1


def _in_a_line(cells: list[str]) -> str:
    """A row as running text, for a terminal that is too narrow for the table."""
    row = dict(zip(_HEADINGS, cells, strict=False))
    parts = [f"{name.lower()} {row[name]}" for name in (*_FIGURES, "Moods") if name in row]
    figures = ", ".join(filter(None, [*parts, row.get("Notes")]))
    return f"{row['Id']} {row['City']}: {figures}".lstrip()


def _heading(economy: Economy) -> str:
    player = economy.game.player
    tax, luxury, science = player.rates
    return (
        f"{player.number} {printable(player.name)} ({printable(player.nation)}):"
        f" {player.government}, tax {tax}%, luxury {luxury}%, science {science}%"
    )


def _cells(city: CityModel) -> list[str]:
    report = city.report
    specialists = sum(report.specialists.values())
    at_limit = city.size_limit is not None and report.size >= city.size_limit
    return [
        str(report.id),
        printable(report.name),
        str(report.size),
        *map(str, report.surplus),
        "limit" if at_limit else str(city.turns_to_grow or "-"),
        "/".join(map(str, report.citizens)) + (f" +{specialists}" if specialists else ""),
        _notes(report),
    ]


def _notes(report: CityReport) -> str:
    notes = {
        "disorder": report.disorder,
        "hunger": report.surplus.food < 0,
        "celebrating": report.celebrating,
        f"pollution {report.pollution}": report.pollution > 0,
    }
    return ", ".join(note for note, applies in notes.items() if applies)


def _totals(reports: Sequence[CityReport]) -> list[str]:
    return [
        str(sum(column)) for column in zip(*[(r.size, *r.surplus) for r in reports], strict=True)
    ]
