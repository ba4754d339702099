"""`freeciv-tms cities`: what every city of a save makes, and how its citizens feel."""

import json
from collections.abc import Sequence

import click

from freeciv_tms.cli._shared.terminal import console, printable, warn
from freeciv_tms.economy import CityModel, CityReport, Economy
from freeciv_tms.game import load_game, load_games

_OUTPUTS = ("Food", "Shld", "Trade", "Gold", "Lux", "Sci")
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
    from rich import box
    from rich.table import Column, Table

    out = console()
    out.print(f"Turn {economies[0].game.turn}, ruleset {economies[0].game.ruleset.name}")
    for economy in economies:
        out.print(f"\n{_heading(economy)}", style="bold")
        if not economy.game.cities:
            out.print("No cities.")
            continue
        table = Table(
            Column("Id", justify="right", no_wrap=True),
            Column("City", overflow="fold"),
            *(Column(name, justify="right", no_wrap=True) for name in ("Size", *_OUTPUTS, "Grows")),
            Column("Moods", no_wrap=True),
            Column("Notes", overflow="fold"),
            box=box.SIMPLE_HEAD,
            show_edge=False,
            padding=0,
        )
        for city in economy:
            table.add_row(*_cells(city), style="red" if city.report.disorder else None)
        table.add_row("", "Total", *_totals([city.report for city in economy]), style="bold")
        out.print(table)
        if upkeep := sum(city.treasury_upkeep for city in economy):
            out.print(f"The treasury pays {upkeep} gold a turn in upkeep besides.")
    out.print(f"\n{_LEGEND}", style="dim")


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
