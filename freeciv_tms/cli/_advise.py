"""`freeciv-tms advise`: ranked, explained plans for one player of a save."""

import json
from typing import Any

import click

from freeciv_tms.advisor import Advisor, load_decider
from freeciv_tms.cli._shared import setup
from freeciv_tms.cli._shared.bulletin import TOP, show_advice
from freeciv_tms.cli._shared.counsel import Counsel
from freeciv_tms.cli._shared.folders import save_at
from freeciv_tms.cli._shared.screen import Screen
from freeciv_tms.cli._shared.terminal import prints_aside
from freeciv_tms.cli._words import outline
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
@click.option(
    "--top", type=click.IntRange(1), default=TOP, show_default=True, help="Plans to show."
)
@click.option("--why", type=int, metavar="N", help="Show the proof of plan N.")
@click.option("--full", is_flag=True, help="With --why: show every step of the proof.")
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
    full: bool,
    goals: dict[Goal, int],
    packs: setup.Packs,
    decider: str | None,
    opponent_model: str | None,
    data_dir: str | None,
    as_json: bool,
) -> None:
    """Rank and explain the plans for one player of a save.

    SAVE may be a folder, for its newest save. Without one, the sample game is used.
    """
    if full and why is None:
        raise click.UsageError("--full goes with --why N")
    save = save_at(save)
    game = load_game(save, player, data_dir=data_dir)
    with prints_aside():
        advisor = setup.make_advisor(game, packs, goals, opponent_model)
        if city is not None:
            with setup.asking_about(save):
                city = advisor.city(city)
        advisor.decide(load_decider(decider))
        counsel = Counsel(advisor, city)
        if why is not None:
            answer = _explained(counsel, why, full=full, as_json=as_json)
        elif as_json:
            answer = json.dumps(as_document(advisor, city))
        else:
            plans = len(counsel.entries)  # Users' rules may print while these are gathered.
    if as_json:
        click.echo(answer)
    elif why is not None:
        Screen().outline(answer)
    else:
        show_advice(counsel, top=None if everything or city else top)
        chosen = sum(entry.chosen for entry in counsel.entries)
        rest = ", marked *" if everything or city else ". --all lists every plan"
        Screen().note(f"\n{chosen} of {plans} plans chosen{rest}; --why N proves one.")


def as_document(advisor: Advisor, city: str | None = None) -> dict[str, Any]:
    """What --json prints, for an advisor that has decided."""
    return advisor.to_json(city=city) | {"threats": _threats(advisor), "land": _land(advisor)}


def _explained(counsel: Counsel, number: int, *, full: bool, as_json: bool) -> str:
    entries = counsel.entries
    if not 1 <= number <= len(entries):
        raise click.BadParameter(f"the plans run from 1 to {len(entries)}", param_hint="--why")
    kb, plan = counsel.advisor.kb, entries[number - 1].plan
    if not as_json:
        more = "" if full else "\n--full shows every step."
        return outline(counsel.explain(plan, full=full)) + more
    decision = Chosen(plan.action)
    choice = kb.why(decision) if decision in kb else kb.why_not(decision)
    return json.dumps({"plan": kb.why(Plan(plan.action)).to_json(), "choice": choice.to_json()})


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
