"""The state of one REPL: its advisor, what the user has changed, and the last numbered list.

Every change is kept as a step. To undo one, the advisor is made afresh and the other steps are
taken again, which by the engine's central promise gives just the beliefs that there were before.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import attrs

from freeciv_tms import facts
from freeciv_tms._errors import Error
from freeciv_tms.advisor import Advisor, Plugin, load_decider
from freeciv_tms.cli._repl.patterns import Reader
from freeciv_tms.cli._shared.bulletin import headline
from freeciv_tms.cli._shared.screen import Screen
from freeciv_tms.cli._shared.setup import Packs, make_advisor
from freeciv_tms.cli._words import Words
from freeciv_tms.engine import Fact, Not, Term
from freeciv_tms.facts import Action, Chosen, Goal, Plan
from freeciv_tms.game import Game

if TYPE_CHECKING:
    from freeciv_tms.agent import Agent
    from freeciv_tms.client import Client

Result = tuple[Fact, ...]
"""What one numbered row stands for."""

_CHANGES_SHOWN = 12


class ReplError(Error):
    """A command cannot be obeyed as it was typed."""


class Step(NamedTuple):
    """A change that the user made, in words and in deed."""

    words: str
    take: Callable[[Advisor], object]


class Source(NamedTuple):
    """What was typed to load a user's plug-in, and all that was read from there."""

    spec: str
    plugin: Plugin


class Session:
    """What commands act on. `sources` says where each of the user's packs came from."""

    def __init__(
        self,
        game: Game,
        goals: dict[Goal, int],
        packs: Packs,
        decider: str | None,
        *,
        data_dir: str | None,
        client: "Client | None",
        observing: bool = False,
        last_turn: int | None = None,
    ) -> None:
        self._observing, self._last_turn = observing, last_turn
        self.screen = Screen()
        self.data_dir, self.client = data_dir, client
        self.sources = {p.pack.name: Source(spec, p) for spec, p in packs.plugins.items()}
        self.decider = load_decider(decider)
        self.namespace: dict[str, Any] = {}  # of the Python prompt
        self.clauses: list[str] = []  # of Datalog
        self._start = game, goals, packs
        self._steps: list[Step] = []
        self._results: Sequence[Result] = ()
        self._decided = False
        self.agent: Agent | None = None
        self.advisor = self._replayed()

    def headline(self) -> str:
        return headline(self.advisor.game)

    @property
    def words(self) -> Words:
        """Words for the game as it is now."""
        return Words(self.advisor.game)

    def vocabulary(self) -> dict[str, type]:
        """The classes that can be typed: the built-in ones, and those of packs or the user."""
        kb = self.advisor.kb
        classes: list[object] = [*vars(facts).values(), Not, *self.namespace.values()]
        for rule in (rule for pack in kb.packs for rule in pack.rules):
            classes += _classes_in((*rule.reads, *rule.concludes))
        for plugin in self.advisor.plugins:
            classes += [*plugin.models, *plugin.methods]
        return {
            each.__name__: each
            for each in classes
            if isinstance(each, type) and issubclass(each, Term) and attrs.has(each)
            if each is not Action
        }

    def reader(self) -> Reader:
        return Reader(self.vocabulary(), self.advisor.game)

    def number(self, results: Iterable[Result]) -> None:
        """From now on, numbers stand for these."""
        self._results = list(results)

    def result(self, number: int) -> Result:
        if not self._results:
            raise ReplError("nothing is numbered yet; ask for plans, or type a pattern")
        if not 1 <= number <= len(self._results):
            raise ReplError(f"the last list runs from 1 to {len(self._results)}")
        return self._results[number - 1]

    def chosen(self) -> set[Action]:
        """The actions decided on. Deciding waits until here, so that `why` can tell of a change."""
        if not self._decided:
            self.advisor.decide(self.decider)
            self._decided = True
        return {fact.action for fact in self.advisor.kb.query(Chosen)}

    def unsettle(self) -> None:
        """Have the decision made again when it is next needed."""
        self._decided = False

    def change(self, words: str, take: Callable[[Advisor], object]) -> None:
        """Make a change that can be undone, and show the plans that come and go."""
        before = self.plans()
        self.take(words, take)
        self.show_changes(before, self.plans())

    def take(self, words: str, take: Callable[[Advisor], object]) -> None:
        """Make a change that can be undone."""
        if self._decided:  # what the last decision assumed must not stand in the way
            self.advisor.decide(lambda proposals, kb: ())
            self.unsettle()
        take(self.advisor)
        self._steps.append(Step(words, take))
        self.screen.say(f"{words[0].upper()}{words[1:]}.")

    def undo(self) -> None:
        if not self._steps:
            raise ReplError("there is nothing to undo")
        before, step = self.plans(), self._steps.pop()
        self.advisor = self._replayed()
        self.unsettle()
        self.screen.say(f"Undone: {step.words}.")
        self.show_changes(before, self.plans())

    def seat(self) -> "tuple[Client, Agent]":
        """What a command needs to act in a live game."""
        if self.client is None:
            raise ReplError(
                "that takes a live game: start with freeciv-tms repl --connect HOST:PORT"
            )
        if self.agent is None:
            raise ReplError("this session only observes the game; `wait` waits for its next turn")
        return self.client, self.agent

    def follow_server(self) -> None:
        """Catch up with a live game."""
        if self.client and self.client.game is not self.advisor.game:
            self.advisor.update(self.client.game)
            self.unsettle()

    def plans(self) -> dict[Action, Words]:
        """The actions planned, best first, each with words for the game that it was planned in."""
        return dict.fromkeys((proposal.action for proposal in self.advisor.plans()), self.words)

    def show_changes(
        self,
        before: Mapping[Action, Words],
        after: Mapping[Action, Words],
        *,
        numbered: bool = True,
    ) -> None:
        """List the best of the plans that differ. A reloaded action is the same if it reads so."""
        old, new = set(map(repr, before)), set(map(repr, after))
        came = [action for action in after if repr(action) not in old]
        went = [action for action in before if repr(action) not in new]
        rows = [("+", a) for a in came[:_CHANGES_SHOWN]] + [("-", a) for a in went[:_CHANGES_SHOWN]]
        for number, (sign, action) in enumerate(rows, 1):
            style, words = ("green", after[action]) if sign == "+" else ("red", before[action])
            margin = f"{number:>3} " if numbered else "  "
            self.screen.indented(margin, [(sign, style), (f" {words.action(action)}", "")])
        if rows and numbered:
            self.number((Plan(action),) for _, action in rows)
        if rows:
            shown = f" The best {len(rows)} are shown." * (len(rows) < len(came) + len(went))
            self.screen.note(f"Plans: {len(came)} new, {len(went)} gone.{shown}")
        else:
            self.screen.note("No plan comes or goes.")

    def _replayed(self) -> Advisor:
        game, goals, packs = self._start
        # The advisor is an agent's, which can carry out the very plans shown.
        if self.client and not self._observing:
            from freeciv_tms.agent import Agent

            self.agent = Agent(
                self.client, **packs.arguments(), decider=self.decider, last_turn=self._last_turn
            )
            advisor = self.agent.advisor
            for goal, weight in goals.items():
                advisor.set_goal(goal, weight)
        else:
            advisor = make_advisor(game, packs, goals)
        for step in self._steps:
            step.take(advisor)
        return advisor


def _classes_in(terms: Iterable[Any]) -> list[type]:
    return [
        each
        for term in terms
        if issubclass(type(term), Term) and attrs.has(type(term))
        for each in (type(term), *_classes_in(attrs.astuple(term, recurse=False)))
    ]
