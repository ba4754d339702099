"""`freeciv-tms settings`: the thresholds and prices that `--tune` can change."""

import json

import attrs
import click

from freeciv_tms.advisor import Advisor
from freeciv_tms.cli._shared import setup
from freeciv_tms.cli._shared.screen import Screen
from freeciv_tms.cli._shared.settings import HEADINGS, row, settings_about
from freeciv_tms.cli._shared.terminal import prints_aside
from freeciv_tms.game import load_game


@click.command("settings")
@click.argument("word", default="")
@setup.pack_options
@setup.json_option
def command(word: str, packs: setup.Packs, as_json: bool) -> None:
    """List the settings that --tune can change.

    With WORD, list those that mention it.
    """
    with prints_aside():
        # Settings are the same in every game, so it matters not if a plug-in fails on this one.
        advisor = Advisor(load_game(), **packs.arguments(), on_plugin_error=lambda error: None)
    found = settings_about(advisor, word).items()
    if as_json:
        listed = [{**attrs.asdict(setting), "value": value} for setting, value in found]
        click.echo(json.dumps({"settings": listed}))
    else:
        Screen().table(HEADINGS, [row(*each) for each in found])
