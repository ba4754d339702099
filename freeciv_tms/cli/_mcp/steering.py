"""Tools that change what the advisor wants. They hold for the rest of the game."""

from collections.abc import Callable

from freeciv_tms._errors import Error
from freeciv_tms.advisor import Advisor
from freeciv_tms.cli._mcp.desk import Answer, Desk
from freeciv_tms.facts import Action, Goal, Vetoed


class Steering:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def set_goal(self, goal: Goal, weight: int, city: str | int | None = None) -> Answer:
        """Weigh a goal from 0 to 10, in one city or in all. Tells how the chosen plans change."""
        return self._change(
            f"{goal} weighs {weight}", lambda advisor: advisor.set_goal(goal, weight, city=city)
        )

    def tune(self, name: str, value: float) -> Answer:
        """Change one of the `settings`."""
        number = int(value) if value.is_integer() else value
        return self._change(f"{name} is {number}", lambda advisor: advisor.tune(name, number))

    def veto(self, plan: int | str) -> Answer:
        """Never choose a plan until `allow` is called. Give its id, or words: "Temple in Tver"."""
        action = self._desk.action(plan)
        return self._change(f"vetoed: {action}", lambda advisor: advisor.veto(action))

    def allow(self, plan: int | str) -> Answer:
        """Lift a veto."""
        action = self._desk.action(plan)
        if Vetoed(action) not in self._desk.advisor.kb:
            raise Error(f"there is no veto on the plan to {action}; `situation` lists the vetoes")
        return self._change(f"allowed: {action}", lambda advisor: advisor.allow(action))

    def pin(self, city: str | int, pinned: bool = True) -> Answer:
        """Choose no plan for a city, so that your own orders stand. pinned=false hands it back."""
        name = self._desk.advisor.city(city)
        if pinned:
            return self._change(f"pinned {name}", lambda advisor: advisor.pin(name))
        return self._change(f"unpinned {name}", lambda advisor: advisor.unpin(name))

    def _change(self, words: str, take: Callable[[Advisor], object]) -> Answer:
        def chosen() -> dict[Action, None]:
            return {each.plan.action: None for each in desk.counsel().entries if each.chosen}

        desk = self._desk
        before = chosen()
        desk.session.take(words, take)
        after = chosen()
        return {
            **desk.mentions("now_chosen", (each for each in after if each not in before)),
            **desk.mentions("no_longer_chosen", (each for each in before if each not in after)),
        }
