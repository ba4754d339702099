"""`freeciv-tms whatif`: a city before and after one building or tile improvement."""

import json
from collections.abc import Collection, Iterable

import click

from freeciv_tms._hints import did_you_mean
from freeciv_tms.cli._shared import setup
from freeciv_tms.cli._shared.bulletin import show_outcome
from freeciv_tms.cli._shared.screen import Screen
from freeciv_tms.cli._shared.terminal import prints_aside
from freeciv_tms.cli._words import Words, counted
from freeciv_tms.facts import Action, Build, Building, City, Extra, Improve, Tile
from freeciv_tms.game import Game, NotFound, load_game, load_games

_MOST_PLANS = 12


def _tile(ctx: click.Context, param: click.Parameter, text: str | None) -> Tile | None:
    if text is None:
        return None
    try:
        x, y = map(int, text.strip("()[] ").split(","))
    except ValueError:
        raise click.BadParameter(f"{text!r} is not like 12,7") from None
    return Tile((x, y))


@click.command("whatif")
@click.argument("save", required=False)
@click.option("--city", required=True, help="An id or a name.")
@click.option("--build", metavar="NAME", help="A building or wonder.")
@click.option("--at", metavar="X,Y", callback=_tile, help="A tile, by its location in the client.")
@click.option("--tile", metavar="X,Y", callback=_tile, help="A tile, by its native coordinates.")
@click.option("--extra", metavar="NAME", help="What to add to the tile, such as Road.")
@click.option("--player", help="A number, leader or nation.  [default: the city's owner]")
@click.option("--turns", type=int, help="Also forecast 1 to 20 turns, with the change and without.")
@setup.pack_options
@setup.data_dir_option
@setup.json_option
def command(
    save: str | None,
    city: str,
    build: str | None,
    at: Tile | None,
    tile: Tile | None,
    extra: str | None,
    player: str | None,
    turns: int | None,
    packs: setup.Packs,
    data_dir: str | None,
    as_json: bool,
) -> None:
    """Show a city before and after a change, and the plans that come and go.

    Workers stay where they are. A change that is not legal yet is tried all the same.
    """
    if [build, at, tile].count(None) != 2 or (build is None) == (extra is None):
        raise click.UsageError("give either --build NAME, or --extra NAME with --at or --tile X,Y")
    if player is None:
        games = load_games(save, data_dir=data_dir).values()
        with setup.asking_about(save):
            game = _owners_game(games, city)
    else:
        game = load_game(save, player, data_dir=data_dir)
    if at and (tile := Tile(game.map.grid.from_map(*at))) not in game.map.tiles:
        raise click.BadParameter(f"no tile is known at {at}", param_hint="--at")
    with prints_aside():
        advisor = setup.make_advisor(game, packs)
        with setup.asking_about(save):
            action = _action(game, advisor.city(city), build, tile, extra)
            outcome = advisor.what_if(action, turns=turns)
    if as_json:
        click.echo(json.dumps({**outcome.to_json(), "exact": not advisor.warnings}))
        return
    screen, words = Screen(), Words(game)
    show_outcome(screen, words, outcome)
    for sign, plans in (("+", outcome.appeared), ("-", outcome.vanished)):
        for plan in plans[:_MOST_PLANS]:
            screen.indented(f"  {sign} ", [(words.action(plan.action), "")])
        if plans[_MOST_PLANS:]:
            screen.note(f"  {sign} {counted(len(plans) - _MOST_PLANS, 'lesser plan')}")


def _action(
    game: Game, city: City, build: str | None, tile: Tile | None, extra: str | None
) -> Action:
    if tile and extra:
        return Improve(city, tile, Extra(_rule_name(game.ruleset.extras, extra)))
    return Build(city, Building(_rule_name(game.ruleset.buildings, build or "")))


def _owners_game(games: Collection[Game], city: str) -> Game:
    for game in games:
        if any(city.casefold() in (str(c.id), c.name.casefold()) for c in game.cities.values()):
            return game
    names = (each.name for game in games for each in game.cities.values())
    hint = did_you_mean(city, names) or "; `freeciv-tms cities` lists them"
    raise NotFound(f"no city {city!r}{hint}")


def _rule_name(names: Iterable[str], typed: str) -> str:
    return next((name for name in names if name.casefold() == typed.casefold()), typed)
