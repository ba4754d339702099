"""Keeps a knowledge base in step with a game, the loaded plug-ins and the user's wishes.

Every change of game is one atomic update, which replaces only the sources whose keys differ.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeVar

import attrs

from freeciv_tms._errors import Error
from freeciv_tms.advisor._beliefs import Beliefs, needed_by
from freeciv_tms.advisor._decide.decider import DECISION
from freeciv_tms.advisor._errors import AdviceError, PluginError
from freeciv_tms.advisor._models import figures, own_models, wanted_actions
from freeciv_tms.advisor._observe.course import Course
from freeciv_tms.advisor._observe.observers import Observer
from freeciv_tms.advisor._observe.survey import FORECASTS, ON_REQUEST, course_of, requested, survey
from freeciv_tms.advisor._observe.terrain import SURVEYED, TerrainObserver
from freeciv_tms.advisor._observe.view import Section, View, Wishes, plain
from freeciv_tms.advisor._plugins import BUILT_IN, Plugin, blaming, is_built_in, leaving_out
from freeciv_tms.engine import Changes, Fact, KnowledgeBase, Setting, Tunable
from freeciv_tms.facts import Action, BestRates, Goal, Pinned, Plan, SetRates, Vetoed
from freeciv_tms.game import Game

T = TypeVar("T")
Goals = Mapping[tuple[int | None, Goal], int]
Sources = dict[str, list[Fact]]

_SETTINGS = "your settings"
_MODELS = "the models of your plug-ins"
_MOST_ROUNDS = 5  # of plans that rest on the figures of other plans
_DEFAULTS = {each.name: each.default for pack in BUILT_IN.values() for each in pack.settings}


class _Moment(NamedTuple):
    """What the knowledge base has been told of one game."""

    course: Course
    observed: Sources  # by the advisor's own observers, which are shown each game only once
    keys: dict[str, object]


class Follower:
    """The state behind an `Advisor`."""

    def __init__(
        self,
        plugins: Mapping[str, Plugin],
        observers: Mapping[str, Observer],
        *,
        forecasts: Collection[type[Action]] | None,
        last_turn: int | None,
        on_plugin_error: Callable[[PluginError], object] | None,
    ) -> None:
        packs = [plugin.pack for plugin in plugins.values()]
        self.kb = Beliefs(*packs)
        self.goals: Goals = {}
        self.tuned: Mapping[Tunable, float] = {}
        self._plugins, self._observers = dict(plugins), observers
        self._forecasts, self._last_turn, self._on_error = forecasts, last_turn, on_plugin_error
        self._asked = needed_by(packs) & ON_REQUEST
        self._now: _Moment | None = None
        self.kb.supply = self._supply

    @property
    def view(self) -> View:
        assert self._now is not None
        return self._now.course.view

    def plugins(self) -> dict[str, Plugin]:
        """One for each loaded pack, be it loaded through the advisor or into the knowledge base."""
        return {
            pack.name: attrs.evolve(self._plugins.get(pack.name, Plugin(pack)), pack=pack)
            for pack in self.kb.packs
        }

    def settings(self) -> dict[str, float]:
        return _DEFAULTS | {fact.name: fact.value for fact in self.kb.query(Setting)}

    def follow(
        self,
        game: Game,
        *,
        goals: Goals | None = None,
        tuned: Mapping[Tunable, float] | None = None,
    ) -> Changes:
        """Bring the beliefs up to a game, and forget the last decision."""
        goals, tuned = goals or self.goals, self.tuned if tuned is None else tuned
        told = [fact for setting, value in tuned.items() for fact in setting.set_to(value)]
        settings = self.settings() | {setting.name: value for setting, value in tuned.items()}
        view = self._viewing(game, self._wishes(goals, settings))
        observed = {source: _observe(each, view) for source, each in self._observers.items()}
        changes = self._tell(view, observed, {DECISION: [], _SETTINGS: told})
        self.goals, self.tuned = goals, tuned
        return changes

    def instruct(self, *, tell: Collection[Fact] = (), retract: Collection[Fact] = ()) -> None:
        """Tell or retract vetoes and pins, which the searches heed too."""
        self.surviving(lambda: self.kb.update(tell=tell, retract=retract, replace={DECISION: ()}))
        self._refresh(self._wishes(self.goals, self.settings()))

    def use(self, plugins: Mapping[str, Plugin]) -> None:
        """Have just these plug-ins. If one fails, those of before are back."""
        before = self.plugins()
        try:
            self._switch(plugins)
        except Exception:
            self._switch(before)
            raise

    def surviving(self, work: Callable[[], T]) -> T:
        """Do the work. If errors are to be survived, leave out each user's rule that fails it."""
        while True:
            try:
                return work()
            except Error as error:
                self._do_without(error)

    @contextmanager
    def supposing(self, game: Game) -> Iterator[View]:
        """Believe another game for the length of a block."""
        now, asked, plugins = self._now, self._asked, self._plugins
        assert now is not None
        try:
            with KnowledgeBase.assuming(self.kb):
                view = self._viewing(game, self.view.wishes)
                self._tell(view, now.observed, {DECISION: []}, surveyed=now.course.view.game)
                yield view
        finally:
            self._now, self._asked, self._plugins = now, asked, plugins

    def _switch(self, plugins: Mapping[str, Plugin]) -> None:
        loaded = {pack.name: pack for pack in self.kb.packs}
        self.kb.replace(DECISION, ())
        self.kb.unload(*(loaded.keys() - plugins.keys()))
        self.kb.load(*(each.pack for each in plugins.values()))
        self._plugins = dict(plugins)
        known = {each.name: each for plugin in plugins.values() for each in plugin.pack.settings}
        tuned = {known[old.name]: value for old, value in self.tuned.items() if old.name in known}
        self.follow(self.view.game, tuned=tuned)

    def _supply(self, kinds: Iterable[type[Fact]]) -> None:
        if not (self._now and kinds and (new := ON_REQUEST.intersection(kinds) - self._asked)):
            return
        self._asked = self._asked | new
        if new.isdisjoint(FORECASTS):
            self._add_requested(self._now)
        else:
            self._refresh(self.view.wishes)

    def _add_requested(self, now: _Moment) -> None:
        now.course.view.asked = self._asked
        keys, sources = self._made(self._requested(now.course, now.course.view.game))
        self._believe(now.course.view, sources)
        self._now = now._replace(keys=now.keys | keys)

    def _refresh(self, wishes: Wishes) -> None:
        assert self._now is not None
        self._tell(self._viewing(self.view.game, wishes), self._now.observed, {})

    def _wishes(self, goals: Goals, settings: Mapping[str, float]) -> Wishes:
        rules = (rule for pack in self.kb.packs for rule in pack.rules)
        return Wishes(
            goals=goals,
            settings=settings,
            pinned={fact.city for fact in self.kb.query(Pinned)},
            vetoed={v.action for v in self.kb.query(Vetoed) if isinstance(v.action, SetRates)},
            forecasts=self._forecasts,
            last_turn=self._last_turn,
            sets_rates=any(
                any(isinstance(read, BestRates) for read in rule.reads)
                and any(_plans_rates(conclusion) for conclusion in rule.concludes)
                for rule in rules
                if rule.pack == "government"
            ),
        )

    def _viewing(self, game: Game, wishes: Wishes) -> View:
        earlier = self.view.remembered if self._now else {}
        return View(game=game, wishes=wishes, asked=self._asked, earlier=earlier)

    def _tell(
        self, view: View, observed: Sources, also: Sources, surveyed: Game | None = None
    ) -> Changes:
        view.observed = [fact for facts in observed.values() for fact in facts]
        course = course_of(view)
        sections = self._sections(course, observed), self._requested(course, surveyed or view.game)
        keys, sources = self._made(chain(*sections))
        gone: Sources = {source: [] for source in self._keys if source not in keys}
        changes = self._believe(view, also | sources | gone)
        self._now = _Moment(course, observed, keys)
        return changes

    @property
    def _keys(self) -> dict[str, object]:
        return self._now.keys if self._now else {}

    def _made(self, sections: Iterable[Section]) -> tuple[dict[str, object], Sources]:
        """The key of each section, and the facts of those whose keys are new."""
        known, keys, sources = self._keys, {}, {}
        for source, key, make in sections:
            keys[source] = key
            if source not in known or known[source] != key:
                sources[source] = list(make())
        return keys, sources

    def _believe(self, view: View, sources: Sources) -> Changes:
        return self.surviving(
            lambda: KnowledgeBase.update(
                self.kb, replace={**sources, _MODELS: self._modelled(view, sources)}
            )
        )

    def _requested(self, course: Course, surveyed: Game) -> Iterator[Section]:
        yield from requested(course)
        for source, observer in self._observers.items():
            if type(observer) is TerrainObserver and course.view.is_asked(SURVEYED):
                facts = partial(observer._surveyed, surveyed)
                yield Section(f"the survey of {source}", surveyed, facts)

    def _sections(self, course: Course, observed: Sources) -> Iterator[Section]:
        view = course.view
        yield from survey(course)
        yield from (plain(source, observed[source]) for source in self._observers)
        for name, plugin in self.plugins().items():
            called = [getattr(each, "__name__", type(each).__name__) for each in plugin.observers]
            for number, observer in enumerate(plugin.observers):
                told = view.recall(
                    ("observer", name, number),
                    (observer, _Identical(view.game)),
                    partial(self._facts_from, observer, view.game),
                )
                suffix = f" {number + 1}" * (called.count(called[number]) > 1)
                yield plain(f"{name}.{called[number]}{suffix}", told)

    def _facts_from(self, observer: Observer, game: Game) -> list[Fact]:
        try:
            with blaming(observer):
                told = list(observer(game))
                if strays := [each for each in told if not isinstance(each, Fact)]:
                    raise AdviceError(f"the observer gave {strays[0]!r}, which is not a fact")
                KnowledgeBase().tell(*told)  # It refuses a fact that cannot be believed.
        except PluginError as error:
            self._report(error)
            return []
        return told

    def _modelled(self, view: View, sources: Sources) -> list[Fact]:
        """The figures of the plug-ins' actions, which a trial update shows to be wanted."""
        if not (models := own_models(self.plugins().values())):
            return []
        facts: list[Fact] = []
        done: set[Action] = set()
        with KnowledgeBase.assuming(self.kb):
            for _ in range(_MOST_ROUNDS):
                KnowledgeBase.update(self.kb, replace={**({} if done else sources), _MODELS: facts})
                if not (new := [a for a in wanted_actions(self.kb, models) if a not in done]):
                    break
                done.update(new)
                for action in new:
                    try:
                        facts += figures(action, view.economy, models)
                    except PluginError as error:
                        self._report(error)
        return facts

    def _do_without(self, error: Error) -> None:
        """Leave out the user's rule that the error names, or else raise it."""
        rules = [rule for pack in self.kb.packs for rule in pack.rules if not is_built_in(rule)]
        blamed = [rule for rule in rules if f"rule {rule.pack}.{rule.name} (" in str(error)]
        if not (self._on_error and blamed):
            raise error
        self._on_error(PluginError(f"{error}; that rule is left out from now on"))
        self._plugins = leaving_out(self.plugins(), [f"{blamed[0].pack}.{blamed[0].name}"])
        self.kb.replace(DECISION, ())
        self.kb.load(self._plugins[blamed[0].pack].pack)

    def _report(self, error: PluginError) -> None:
        if self._on_error is None:
            raise error
        self._on_error(error)


@attrs.frozen
class _Identical:
    """A key that equals only a key of the very same game."""

    game: Game = attrs.field(eq=id)


def _observe(observer: Observer, view: View) -> list[Fact]:
    if type(observer) is TerrainObserver:
        return list(observer._for_units(view.economy))
    return list(observer(view.game))


def _plans_rates(conclusion: Fact) -> bool:
    return isinstance(conclusion, Plan) and isinstance(conclusion.action, SetRates)
