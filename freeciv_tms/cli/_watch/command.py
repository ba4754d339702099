"""`freeciv-tms watch`: fresh advice whenever a folder's or a server's game moves on."""

import contextlib
import json
import uuid
from collections.abc import Iterable
from pathlib import Path

import click

from freeciv_tms._storage import StorageError, write_atomically
from freeciv_tms.advisor import Advisor, load_decider
from freeciv_tms.cli._advise import as_document
from freeciv_tms.cli._report.command import page
from freeciv_tms.cli._shared import seats, setup
from freeciv_tms.cli._shared.counsel import Counsel
from freeciv_tms.cli._shared.folders import is_save
from freeciv_tms.cli._shared.terminal import prints_aside, warn
from freeciv_tms.cli._watch.autosaves import Autosaves
from freeciv_tms.cli._watch.chat import Chat
from freeciv_tms.cli._watch.news import Digest, show_news
from freeciv_tms.facts import Goal
from freeciv_tms.game import Game


@click.command("watch")
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False))
@seats.connect_option
@setup.player_option
@click.option("-o", "--output", metavar="FILE", help="Keep the report in this page up to date.")
@click.option("--chat", is_flag=True, help="With --connect: send the checklist to the player.")
@seats.user_option
@seats.patience_option
@setup.goal_option
@setup.pack_options
@setup.decider_option
@setup.opponent_model_option
@setup.data_dir_option
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each position.")
def command(
    folder: str | None,
    address: seats.Address | None,
    player: str | None,
    output: str | None,
    chat: bool,
    user: str,
    patience: float,
    goals: dict[Goal, int],
    packs: setup.Packs,
    decider: str | None,
    opponent_model: str | None,
    data_dir: str | None,
    as_json: bool,
) -> None:
    """Advise whenever the game moves on, until it ends or Ctrl-C is pressed.

    It follows the saves that appear in FOLDER or, with --connect, one player on a server. There it
    is an observer: it takes no seat and holds up no turn.
    """
    if (folder is None) == (address is None):
        raise click.UsageError("give either a FOLDER of autosaves, or --connect HOST:PORT")
    if chat and address is None:
        raise click.UsageError("--chat needs --connect")
    target = None if output is None else _page_file(output)
    with prints_aside():
        packs.check_names()
        decide = load_decider(decider)
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        games: Iterable[Game]
        if address:
            client = stack.enter_context(seats.observing(address, user, player, patience))
            games, whispers = client.positions(), Chat(client) if chat else None
        else:
            click.echo(f"Watching {folder} for saves.", err=True)
            games, whispers = Autosaves(Path(str(folder)), player, data_dir), None
        advisor: Advisor | None = None
        last: Digest | None = None
        for game in games:
            with prints_aside():
                if advisor is None:
                    advisor = setup.make_advisor(game, packs, goals, opponent_model)
                else:
                    _move_on(advisor, game)
                advisor.decide(decide)
                counsel = Counsel(advisor)
                now = Digest.of(counsel)
                if whispers:
                    whispers.send(counsel.words, now.checklist)
                if target:
                    _write(target, advisor)
                line = json.dumps(as_document(advisor)) if as_json else None
            if line:
                click.echo(line)
            else:
                show_news(counsel, now, last)
            last = now


def _page_file(output: str) -> Path:
    """Refuse now what would fail, or do harm, at every position."""
    target = Path(output)
    if not target.name or target.is_dir():
        raise click.BadParameter(f"{output!r} is a folder; name a file", param_hint="--output")
    if not target.parent.is_dir():
        raise click.BadParameter("its folder does not exist", param_hint="--output")
    if is_save(target):
        raise click.BadParameter("that could overwrite a save", param_hint="--output")
    return target


def _move_on(advisor: Advisor, game: Game) -> None:
    known = advisor.warnings
    advisor.update(game)
    for warning in advisor.warnings:
        if warning not in known:
            warn(warning)


def _write(target: Path, advisor: Advisor) -> None:
    try:
        write_atomically(target, page(advisor, edition=uuid.uuid4().hex))
    except StorageError as error:  # The advice goes on, and the next position tries again.
        warn(str(error))
