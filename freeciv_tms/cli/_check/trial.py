"""What trying a pack on games shows: names that they lack, and rules that never fire."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

import attrs

from freeciv_tms import facts
from freeciv_tms._errors import Error
from freeciv_tms.advisor import Advisor, Plugin, PluginError, Proposal
from freeciv_tms.cli._check.source import Finding, about, from_error, noting_warnings
from freeciv_tms.cli._shared.names import strays
from freeciv_tms.engine import Fact, KnowledgeBase, Rule
from freeciv_tms.facts import Build, CanBuild, CanTrain, Plan, Train


class Trial:
    """One plug-in's record over any number of games. A rule need fire in only one of them."""

    def __init__(self, plugin: Plugin, spec: str, tuned: Mapping[str, float]) -> None:
        self.summaries: list[str] = []
        self._plugin, self._pack, self._spec, self._tuned = plugin, plugin.pack, spec, tuned
        self._findings: list[Finding] = []
        self._without_methods: list[Finding] = []
        self._fired: set[Rule] = set()
        self._matched: set[Fact] = set()

    def run(self, advisor: Advisor, save: str | None) -> None:
        """Load the pack into the advisor of a save, or of the sample game, and take note."""
        kb, pack, where = advisor.kb, self._pack, save or "the sample game"
        self._findings += self._strays(advisor, save)
        before = {plan.action for plan in advisor.plans()}
        try:
            with noting_warnings(self._findings, self._spec):
                self._load(advisor)
                chosen = {plan.action for plan in advisor.decide()}
        except Error as error:
            self._findings.append(from_error(error, self._spec))
            return
        fired = {entry.rule for entry in kb.profile() if entry.matches} & set(pack.rules)
        self._fired |= fired
        self._matched |= {read for rule in pack.rules for read in rule.reads if kb.query(read)}
        plans = [p for p in advisor.plans() if p.pack == pack.name or p.action not in before]
        self.summaries.append(
            f"In {where}, {len(fired)} of {len(pack.rules)} rules fire. Plans: {len(plans)}"
            f" proposed, {sum(plan.action in chosen for plan in plans)} chosen."
        )
        self._findings += _illegal(kb, (plan for plan in plans if plan.pack == pack.name))
        self._try_methods(advisor, [plan for plan in plans if plan.pack == pack.name])
        # Shields lost in a change of production tell of the position, and not of the pack.
        fair = [plan for plan in plans if "stock" not in plan.costs]
        if fair and all(plan.worth <= 0 for plan in plans):
            message = (
                f"none of its plans, such as to {fair[0].action}, is worth its cost, so none can"
                " be chosen; conclude a PlanBenefit beside the Plan, and a PlanNeed to add weight"
            )
            self._findings.append(Finding(self._spec, 0, "warning", message))

    def findings(self) -> list[Finding]:
        """All that was found. A rule with a wrong name is not also blamed for its silence."""
        blamed = {(finding.file, finding.line) for finding in self._findings}
        return [*self._findings, *self._without_methods] + [
            about(rule, "warning", f"it never fires: {self._cause(rule)}")
            for rule in (self._pack.rules if self.summaries else ())
            if rule not in self._fired and (rule.file, rule.line) not in blamed
        ]

    def _load(self, advisor: Advisor) -> None:
        """The models come last, so that the rest is tried even if one of them fails."""
        advisor.load(attrs.evolve(self._plugin, models={}))
        for name, value in self._tuned.items():
            advisor.tune(name, value)
        if self._plugin.models:
            with self._warning_if_it_fails("a model"):
                advisor.load(self._plugin)

    def _try_methods(self, advisor: Advisor, plans: Iterable[Proposal]) -> None:
        """Ask for each plan's orders, and note the actions that the agent has no way to do."""
        for plan in plans:
            if method := self._plugin.methods.get(type(plan.action)):
                with self._warning_if_it_fails("a method"):
                    self._plugin._call(method, plan.action, advisor.game)
        known = {kind for plugin in advisor.plugins for kind in plugin.methods}
        for rule in self._pack.rules:
            for kind in (type(each.action) for each in rule.concludes if isinstance(each, Plan)):
                is_own = issubclass(kind, facts.Action) and kind not in vars(facts).values()
                if is_own and kind not in known:
                    message = (
                        f"{kind.__name__} has no method, so `play` cannot carry it out; add"
                        f" `methods = {{{kind.__name__}: function}}`"
                    )
                    self._without_methods.append(about(rule, "warning", message))

    @contextmanager
    def _warning_if_it_fails(self, what: str) -> Iterator[None]:
        try:
            yield
        except PluginError as error:
            found = from_error(error, self._spec)
            message = f"{what} fails: {found.message}"
            if not any(each[:2] == found[:2] for each in self._findings):  # once for each line
                self._findings.append(found._replace(severity="warning", message=message))

    def _strays(self, advisor: Advisor, save: str | None) -> Iterator[Finding]:
        for rule in self._pack.rules:
            for pattern in (*rule.reads, *rule.concludes):
                for stray in strays(pattern, advisor.game):
                    # The pack may be meant for another ruleset than the sample's.
                    excused = stray.is_of_this_game and save is None
                    message = stray.message.replace("this game", save or "the sample game", 1)
                    yield about(rule, "warning" if excused else "error", message)

    def _cause(self, rule: Rule) -> str:
        if unmatched := [read for read in rule.reads if read not in self._matched]:
            listed = " or ".join(map(repr, dict.fromkeys(unmatched)))
            return f"nothing matches {listed}; check the pattern, or try a save where it applies"
        return "each pattern matches, but not together with its tests; ask `why not` in the repl"


def _illegal(kb: KnowledgeBase, plans: Iterable[Proposal]) -> Iterable[Finding]:
    """For each rule, its best plan to produce what the city cannot."""
    found: dict[Rule, Finding] = {}
    for plan in plans:
        condition: Fact
        match plan.action:
            case Build(city, building):
                condition = CanBuild(city, building)
            case Train(city, unit_type):
                condition = CanTrain(city, unit_type)
            case _:
                continue
        if condition not in kb and (rule := kb.why(Plan(plan.action), depth=1).rule):
            message = (
                f"it plans to {plan.action}, which the city cannot do; put"
                f" {type(condition).__name__} among its conditions"
            )
            found.setdefault(rule, about(rule, "warning", message))
    return found.values()
