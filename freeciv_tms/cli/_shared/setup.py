"""The options that commands share, and the advisor that they make from them."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, cast

import click

from freeciv_tms import rules
from freeciv_tms.advisor import AdviceError, Advisor, Plugin, load_plugin, standard_observers
from freeciv_tms.cli._shared.terminal import prints_aside, warn
from freeciv_tms.facts import Goal
from freeciv_tms.game import Game, NotFound, load_game
from freeciv_tms.learning import Lookout, OpponentModel


class Packs(NamedTuple):
    """What `--pack`, `--without` and `--tune` ask for. Plug-ins go by what was typed for them."""

    plugins: Mapping[str, Plugin]
    without: Sequence[str]
    tune: Mapping[str, float]

    def arguments(self) -> dict[str, Any]:
        """For an `Advisor` or an `Agent`."""
        packs = (*rules.ALL, *self.plugins.values())
        return {"packs": packs, "without": self.without, "tune": self.tune}

    def check_names(self) -> None:
        """Refuse an unknown rule or setting now, before there is a game to lose by it."""
        if self.without or self.tune:
            bare = (*rules.ALL, *(plugin.pack for plugin in self.plugins.values()))
            arguments: dict[str, Any] = {**self.arguments(), "packs": bare}
            Advisor(load_game(), **arguments, forecasts=(), on_plugin_error=lambda error: None)


def tuning(text: str) -> tuple[str, float]:
    """A setting's name and value, from NAME=VALUE."""
    name, _, value = text.partition("=")
    try:
        number = float(value)
    except ValueError:
        raise click.BadParameter(f"{text!r} is not like basics.horizon=40") from None
    return name.strip(), int(number) if number.is_integer() else number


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


def pack_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add `--pack`, `--without` and `--tune`, which the command gets as one argument, `packs`."""

    @click.option(
        "--pack",
        "packs",
        metavar="FILE",
        multiple=True,
        help="Add a pack or plug-in: a file or module with a `pack`, or an installed one by name.",
    )
    @click.option(
        "--without", metavar="PACK.RULE", multiple=True, help="Leave out a rule, or a whole pack."
    )
    @click.option(
        "--tune",
        metavar="NAME=VALUE",
        type=tuning,
        multiple=True,
        help="Change a setting. `freeciv-tms settings` lists them.",
    )
    @functools.wraps(command)
    def gathered(
        packs: Sequence[str],
        without: Sequence[str],
        tune: Sequence[tuple[str, float]],
        **others: Any,
    ) -> None:
        with prints_aside():
            plugins = {spec: load_plugin(spec) for spec in packs}
        command(packs=Packs(plugins, without, dict(tune)), **others)

    return gathered


@contextmanager
def asking_about(save: str | None) -> Iterator[None]:
    """Name the save when it lacks what was asked about."""
    try:
        yield
    except (NotFound, AdviceError) as error:
        raise type(error)(f"{save or 'the sample game'}: {error}") from error


def make_advisor(
    game: Game,
    packs: Packs,
    goals: dict[Goal, int] | None = None,
    opponent_model: str | None = None,
) -> Advisor:
    """An advisor with all that is built in and the user's packs. Its warnings go to stderr."""
    observers = standard_observers()
    if opponent_model is not None:
        observers.append(Lookout(OpponentModel.load(opponent_model)))
    advisor = Advisor(game, **packs.arguments(), goals=goals, observers=observers)
    for warning in advisor.warnings:
        warn(warning)
    return advisor
