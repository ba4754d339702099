"""The options that commands share, and the advisor that they make from them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import cast

import click

from freeciv_tms import rules
from freeciv_tms.advisor import AdviceError, Advisor, standard_observers
from freeciv_tms.cli._shared.plugins import load_packs
from freeciv_tms.cli._shared.terminal import warn
from freeciv_tms.facts import Goal
from freeciv_tms.game import Game, NotFound
from freeciv_tms.learning import Lookout, OpponentModel


def _goals(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[Goal, int]:
    goals = {}
    for text in given:
        goal, _, weight = text.partition("=")
        if not weight.strip().isdecimal():
            raise click.BadParameter(f"{text!r} is not like science=8")
        goals[cast(Goal, goal.strip().lower())] = int(weight)
    return goals


player_option = click.option(
    "--player", help="A number, leader or nation.  [default: the only human, else the largest]"
)
data_dir_option = click.option(
    "--data-dir", metavar="DIR", help="Where to look for the save's ruleset first."
)
pack_option = click.option(
    "--pack",
    "packs",
    metavar="FILE",
    multiple=True,
    help="Add a pack: a file or module with a `pack`, or an installed one by name.",
)
decider_option = click.option(
    "--decider",
    metavar="FILE",
    help="Choose with a file's or module's `decide(proposals, kb)`, or an installed one.",
)
goal_option = click.option(
    "--goal",
    "goals",
    metavar="NAME=N",
    multiple=True,
    callback=_goals,
    help="Weigh growth, shield, gold or science from 0 to 10.  [default: 6, 5, 5, 7]",
)
opponent_model_option = click.option(
    "--opponent-model",
    metavar="FILE",
    help="Foresee wars with a model from `experiment opponent-model --save-model`.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")


@contextmanager
def asking_about(save: str | None) -> Iterator[None]:
    """Name the save when it lacks what was asked about."""
    try:
        yield
    except (NotFound, AdviceError) as error:
        raise type(error)(f"{save or 'the sample game'}: {error}") from error


def make_advisor(
    game: Game,
    packs: Iterable[str] = (),
    goals: dict[Goal, int] | None = None,
    opponent_model: str | None = None,
) -> Advisor:
    """An advisor with all that is built in and the user's packs. Its warnings go to stderr."""
    observers = standard_observers()
    observers.append(Lookout(OpponentModel.load(opponent_model)))
    advisor = Advisor(game, (*rules.ALL, *load_packs(packs)), goals=goals, observers=observers)
    for warning in advisor.warnings:
        warn(warning)
    return advisor
