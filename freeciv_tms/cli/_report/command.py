"""`freeciv-tms report`: one self-contained page with the map, the cities and the proven plans."""

import base64
import hashlib
from pathlib import Path

import click

from freeciv_tms._storage import write_atomically
from freeciv_tms.advisor import Advisor, load_decider
from freeciv_tms.cli._report.contents import Contents
from freeciv_tms.cli._shared import setup
from freeciv_tms.cli._shared.terminal import printable
from freeciv_tms.facts import Goal
from freeciv_tms.game import load_game

_TEMPLATES = Path(__file__).parents[1] / "data"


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

    Without SAVE, the sample game is used. The page needs no network.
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
    script = (_TEMPLATES / "report.js").read_text(encoding="utf-8")
    return templates.get_template("report.html").render(
        Contents(advisor).values(),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        edition=edition,
    )
