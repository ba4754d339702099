"""`freeciv-tms advise`: ranked, explained plans for one player of a save."""

import json
from collections.abc import Sequence
from typing import Any

import click

from freeciv_tms.advisor import Advisor, Proposal, load_decider
from freeciv_tms.cli._shared import setup
from freeciv_tms.cli._shared.terminal import console, printable, prints_aside
from freeciv_tms.facts import (
    Blob,
    ChokePoint,
    Chosen,
    Frontier,
    Goal,
    InCorridor,
    Plan,
    SiteScore,
    Threat,
    Wall,
)
from freeciv_tms.game import load_game


@click.command("advise")
@click.argument("save", required=False)
@setup.player_option
@click.option("--city", help="Only this city's plans, chosen or not. A name or an id.")
@click.option("--all", "everything", is_flag=True, help="List every plan, chosen or not.")
@click.option("--top", type=click.IntRange(1), default=20, show_default=True, help="Rows to show.")
@click.option("--why", type=int, metavar="N", help="Show the proof of plan N.")
@setup.goal_option
@setup.pack_options
@setup.decider_option
@setup.opponent_model_option
@setup.data_dir_option
@setup.json_option
def command(
    save: str | None,
    player: str | None,
    city: str | None,
    everything: bool,
    top: int,
    why: int | None,
    goals: dict[Goal, int],
    packs: setup.Packs,
    decider: str | None,
    opponent_model: str | None,
    data_dir: str | None,
    as_json: bool,
) -> None:
    """Rank and explain the plans for one player of a save.

    Without SAVE, the sample game is used.
    """
    game = load_game(save, player, data_dir=data_dir)
    with prints_aside():
        advisor = setup.make_advisor(game, packs, goals, opponent_model)
        if city is not None:
            with setup.asking_about(save):
                city = advisor.city(city)
        advisor.decide(load_decider(decider))
        if why is not None:
            answer = _explained(advisor, advisor.plans(city), why, as_json)
        elif as_json:
            world = {"threats": _threats(advisor), "land": _land(advisor)}
            answer = json.dumps(advisor.to_json(city=city) | world)
    if why is not None or as_json:
        click.echo(answer)
    else:
        _print(advisor, advisor.plans(city), None if everything or city else top)


def _explained(advisor: Advisor, plans: Sequence[Proposal], number: int, as_json: bool) -> str:
    if not 1 <= number <= len(plans):
        raise click.BadParameter(f"the plans run from 1 to {len(plans)}", param_hint="--why")
    kb, action = advisor.kb, plans[number - 1].action
    proof = kb.why(Plan(action))
    choice = kb.why(Chosen(action)) if Chosen(action) in kb else kb.why_not(Chosen(action))
    if as_json:
        return json.dumps({"plan": proof.to_json(), "choice": choice.to_json()})
    return printable(f"{proof}\n\n{choice}")


def _threats(advisor: Advisor) -> list[dict[str, Any]]:
    """The rivals that are a threat, gravest first, each with its reason."""
    threats = sorted(advisor.kb.query(Threat), key=lambda threat: -threat.weight)
    return [
        {"player": threat.player, "weight": threat.weight, "reason": advisor.kb.why(threat).reason}
        for threat in threats
    ]


def _land(advisor: Advisor) -> dict[str, Any]:
    """The qualitative map in figures, and each scorer's sites, best first."""
    kb = advisor.kb
    return {
        "blobs": len(kb.query(Blob)),
        "walls": len(kb.query(Wall)),
        "choke_points": len(kb.query(ChokePoint)),
        "corridors": len({fact.corridor for fact in kb.query(InCorridor)}),
        "frontier": len(kb.query(Frontier)),
        "sites": [
            {"tile": fact.site, "scorer": fact.scorer, "score": fact.score}
            for fact in sorted(kb.query(SiteScore), key=lambda fact: (fact.scorer, -fact.score))
        ],
    }


def _land_in_words(land: dict[str, Any]) -> str:
    best = {site["scorer"]: site["tile"] for site in reversed(land["sites"])}
    sites = ", ".join(f"{tile} by the {scorer} scorer" for scorer, tile in best.items())
    return (
        "Land: {blobs} blobs, {walls} walls, {choke_points} choke points, {corridors} corridors,"
        " {frontier} tiles of frontier.\n".format_map(land)
    ) + f"Best city site: {sites or 'none is known'}."


def _print(advisor: Advisor, plans: Sequence[Proposal], top: int | None) -> None:
    """List the `top` chosen plans, or else every plan."""
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    game, screen = advisor.game, console()
    chosen = {fact.action for fact in advisor.kb.query(Chosen)}
    player = game.player
    screen.print(
        printable(
            f"Turn {game.turn}, advice for player {player.number}, {player.name} ({player.nation}):"
            f" {player.government}, {len(game.cities)} cities, {player.gold} gold"
        ),
        style="bold",
    )
    for threat in _threats(advisor):
        screen.print(printable(threat["reason"]), style="yellow")
    screen.print(printable(_land_in_words(_land(advisor))))
    table = Table(
        Column("#", justify="right", no_wrap=True),
        Column("Plan, and why", overflow="fold", ratio=3),
        Column("Turns", justify="right", no_wrap=True),
        Column("Outcome", overflow="fold", ratio=1),
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        expand=screen.width < 140,
    )
    for number, plan in enumerate(plans, 1):
        if top is None or (plan.action in chosen and table.row_count < top):
            order = printable(plan.action)
            style = "bold red" if plan.urgent else "bold" if plan.action in chosen else ""
            words = Text.assemble((order[:1].upper() + order[1:], style), "\n")
            words.append(printable(plan.reason), style="dim")
            mark = "*" if top is None and plan.action in chosen else ""
            table.add_row(
                f"{mark}{number}", words, str(plan.turns or "now"), printable(plan.outcome)
            )
    if table.row_count:
        screen.print(table)
    taken = sum(plan.action in chosen for plan in plans)
    shown = "marked *" if top is None else f"{table.row_count} shown. --all lists every plan"
    screen.print(f"{taken} of {len(plans)} plans chosen, {shown}; --why N proves one.")
