"""`freeciv-tms report`: one self-contained page with the map, the cities and the proven plans."""

from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import click

from freeciv_tms._storage import write_atomically
from freeciv_tms.advisor import Advisor, Proposal, load_decider
from freeciv_tms.cli._report.map import draw
from freeciv_tms.cli._shared import setup
from freeciv_tms.cli._shared.figures import city_figures
from freeciv_tms.cli._shared.terminal import printable
from freeciv_tms.engine import ANY, Explanation, sentence
from freeciv_tms.facts import Chosen, Goal, Plan, Player, Threat, WarRisk, WarSigns
from freeciv_tms.game import load_game

_TEMPLATES = Path(__file__).parents[1] / "data"
_RUNNERS_UP = 5  # in each city; the proofs of lesser plans stop at their first step, to save room


class Entry(NamedTuple):
    """A plan with its rank among all, its proof, and what ruled it out if anything did."""

    rank: int
    plan: Proposal
    chosen: bool
    proof: Explanation
    displaced: Explanation | None


@click.command("report")
@click.argument("save", required=False)
@click.option(
    "-o", "--output", default="report.html", show_default=True, metavar="FILE", help="The page."
)
@setup.player_option
@setup.goal_option
@setup.pack_options
@setup.decider_option
@setup.data_dir_option
def command(
    save: str | None,
    output: str,
    player: str | None,
    goals: dict[Goal, int],
    packs: setup.Packs,
    decider: str | None,
    data_dir: str | None,
) -> None:
    """Write one player's advice as an HTML page.

    Without SAVE, the sample game is used. The page needs no network and runs no script.
    """
    target = Path(output)
    if not target.name or target.is_dir():
        raise click.BadParameter(f"{output!r} is a folder; name a file", param_hint="--output")
    advisor = setup.make_advisor(load_game(save, player, data_dir=data_dir), packs, goals)
    if save and target.exists() and target.samefile(Path(save).expanduser()):
        raise click.BadParameter("that would overwrite the save", param_hint="--output")
    advisor.decide(load_decider(decider))
    write_atomically(target, page(advisor))
    game = advisor.game
    click.echo(printable(f"Wrote {output}: turn {game.turn}, advice for {game.player.name}."))


def page(advisor: Advisor, *, edition: str = "") -> str:
    """The page for an advisor that has decided. It reloads if its file gets another `edition`."""
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    game, entries = advisor.game, _entries(advisor)
    return templates.get_template("report.html").render(
        edition=edition,
        game=game,
        warnings=advisor.warnings,
        entries=entries,
        chosen=[entry for entry in entries if entry.chosen],
        cards=[_card(advisor, id, entries) for id in game.cities],
        national=[entry for entry in entries if entry.plan.city_id is None and not entry.chosen],
        rivals=_rivals(advisor),
        map=draw(game, [(entry.rank, entry.plan.action) for entry in entries if entry.chosen]),
    )


def _entries(advisor: Advisor) -> list[Entry]:
    kb, entries, passed_over = advisor.kb, [], Counter[int | None]()
    for rank, plan in enumerate(advisor.plans(), 1):
        verdict = kb.truth(Chosen(plan.action))
        displaced = kb.why(Chosen(plan.action), depth=1) if verdict is False else None
        passed_over[plan.city_id] += not verdict
        depth = None if verdict or passed_over[plan.city_id] <= _RUNNERS_UP else 1
        proof = kb.why(Plan(plan.action), depth=depth)
        entries.append(Entry(rank, plan, bool(verdict), proof, displaced))
    return entries


def _card(advisor: Advisor, id: int, entries: list[Entry]) -> dict[str, Any]:
    model, own = advisor.economy.city(id), [e for e in entries if e.plan.city_id == id]
    return {
        "city": model.city,
        "report": model.report,
        "figures": city_figures(advisor.game, model),
        "chosen": [entry for entry in own if entry.chosen],
        "others": [entry for entry in own if not entry.chosen],
    }


def _rivals(advisor: Advisor) -> list[dict[str, Any]]:
    met = [r for r in advisor.game.rivals.values() if r.is_alive and r.relation != "Never met"]
    return [
        {
            "rival": rival,
            "remarks": [
                sentence(fact)
                for kind in (WarRisk, WarSigns, Threat)
                for fact in advisor.kb.query(kind(Player(rival.name), ANY))
            ],
        }
        for rival in met
    ]
