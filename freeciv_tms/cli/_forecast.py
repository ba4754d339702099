"""`freeciv-tms forecast`: the cities, treasury and research some turns ahead."""

import json

import click

from freeciv_tms.cli._shared import setup
from freeciv_tms.cli._shared.outlook import show_forecast
from freeciv_tms.cli._shared.screen import Screen
from freeciv_tms.cli._shared.terminal import warn
from freeciv_tms.economy import Economy, forecast
from freeciv_tms.game import load_game


@click.command("forecast")
@click.argument("save", required=False)
@setup.player_option
@click.option("--turns", default=5, show_default=True, help="How far to look: 1 to 20 turns.")
@setup.data_dir_option
@setup.json_option
def command(
    save: str | None, player: str | None, turns: int, data_dir: str | None, as_json: bool
) -> None:
    """Show what the next turns bring if nobody gives an order.

    What is random is assumed not to happen. Without SAVE, the sample game is shown.
    """
    game = load_game(save, player, data_dir=data_dir)
    ahead, warnings = forecast(game, turns), (*game.warnings, *Economy(game).warnings)
    for warning in warnings:
        warn(warning)
    if as_json:
        click.echo(json.dumps({**ahead.to_json(), "exact": game.exact and not warnings}))
    else:
        show_forecast(Screen(), ahead)
