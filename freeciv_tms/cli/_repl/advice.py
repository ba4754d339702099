"""REPL commands about plans: listing, choosing, trying out and steering them."""

from collections.abc import Sequence
from typing import cast

from freeciv_tms.advisor import Proposal, load_decider
from freeciv_tms.cli._repl.commands import Topic
from freeciv_tms.cli._repl.session import ReplError, Session
from freeciv_tms.cli._repl.subjects import action_in, action_of, other_values, whole_facts_of
from freeciv_tms.cli._shared.bulletin import show_outcome, show_plan
from freeciv_tms.cli._shared.counsel import Counsel, Entry
from freeciv_tms.cli._shared.figures import city_figures
from freeciv_tms.cli._shared.screen import Cell
from freeciv_tms.facts import Action, CityGoal, Goal, Plan, Vetoed

topic = Topic("Plans")

_BEST = 12


@topic.command("plans", "[all|CITY|PACK]")
def plans(session: Session, text: str) -> None:
    """List the best of the chosen plans.

    With `all`, a city or a pack's name, list every such plan; the chosen ones are marked *.
    """
    advisor, chosen = session.advisor, session.chosen()
    everything = advisor.plans()
    if not text:
        _list(session, [plan for plan in everything if plan.action in chosen][:_BEST])
        session.screen.note(
            f"{len(chosen)} of {len(everything)} plans are chosen."
            " decide lists those, and plans all lists every one."
        )
    elif text == "all":
        _list(session, everything)
    elif text in [pack.name for pack in advisor.kb.packs]:
        _list(session, [plan for plan in everything if plan.pack == text])
    else:
        _list(session, advisor.plans(text.strip("\"'")))


@topic.command("decide", "[DECIDER]")
def decide(session: Session, text: str) -> None:
    """Choose the plans to carry out, and list them.

    DECIDER is a file or module with `decide(proposals, kb)`, used from then on, or `default`.
    """
    decider = load_decider(None if text == "default" else text) if text else session.decider
    session.unsettle()
    session.advisor.decide(decider)  # one that fails is not taken on
    session.decider = decider
    chosen = session.chosen()
    _list(session, [plan for plan in session.advisor.plans() if plan.action in chosen])


@topic.command("city", "CITY")
def city(session: Session, text: str) -> None:
    """Show a city's figures and its best plans."""
    advisor, chosen = session.advisor, session.chosen()
    name = advisor.city(text.strip("\"'"))
    model = next(m for m in advisor.economy if advisor.city(m.city.id) == name)
    where = session.words.places.coordinates(model.city.position)
    session.screen.say(f"{name}, size {model.city.size}, at {where}", style="bold")
    for label, figure in city_figures(advisor.game, model).items():
        session.screen.paint([(f"  {label:<11}", "dim"), (figure, "")])
    found = advisor.plans(name)
    _list(session, [plan for n, plan in enumerate(found) if n < 5 or plan.action in chosen])
    session.screen.note(f"plans {name} lists all {len(found)}.")


@topic.command("what if", "PLAN | FACT")
def what_if(session: Session, text: str) -> None:
    """Try something out, and leave no trace.

    An action, such as `what if Library in Tver` or `what if Republic`, goes through the city model
    and need not be legal. A fact, such as Knows("Writing"), changes only what the rules conclude.
    """
    advisor, screen, facts = session.advisor, session.screen, whole_facts_of(session, text)
    if action := action_in(facts) if text.isdecimal() or isinstance(facts[0], Plan) else None:
        outcome = advisor.what_if(action)
        show_outcome(screen, session.words, outcome)
        came, went = (
            dict.fromkeys((plan.action for plan in plans), session.words)
            for plans in (outcome.appeared, outcome.vanished)
        )
    else:
        went = session.plans()
        kb = advisor.kb
        given = [old for old in other_values(kb, facts) if not kb.why(old, depth=1).rule]
        with kb.assuming(*facts, without=given):
            came = session.plans()
        screen.say("If that were so, with the cities' figures as they are:")
    session.show_changes(went, came, numbered=False)


@topic.command("goal", "[NAME N [CITY]]")
def goal(session: Session, text: str) -> None:
    """Weigh growth, shield, gold or science from 0 to 10.

    `goal science 9` speaks of every city, `goal gold 8 Tver` of one, and `goal` shows the weights.
    """
    if not text:
        weights: dict[str, dict[str, int]] = {}
        for fact in session.advisor.kb.query(CityGoal):
            weights.setdefault(fact.city, {})[fact.resource] = fact.weight
        goals = sorted({goal for each in weights.values() for goal in each})
        rows: list[list[Cell]] = [[c, *(w.get(g, 0) for g in goals)] for c, w in weights.items()]
        session.screen.table(["City", *goals], rows)
        return
    name, weight, place = (*text.replace("=", " ", 1).split(maxsplit=2), "", "")[:3]
    if not weight.isdecimal():
        raise ReplError("the form is: goal science 9, or goal science 9 CITY")
    where = session.advisor.city(place.removeprefix("in ")) if place else None
    session.change(
        f"{name} weighs {weight} in {where or 'every city'}",
        lambda advisor: advisor.set_goal(cast(Goal, name.lower()), int(weight), city=where),
    )


@topic.command("veto", "PLAN")
def veto(session: Session, text: str) -> None:
    """Never choose this plan, until it is allowed."""
    action, before = action_of(session, text), session.chosen()
    session.take(f"vetoed: {session.words.action(action)}", lambda advisor: advisor.veto(action))
    _show_new_choices(session, before)


@topic.command("allow", "PLAN")
def allow(session: Session, text: str) -> None:
    """Lift a veto."""
    action, before = action_of(session, text), session.chosen()
    if Vetoed(action) not in session.advisor.kb:
        raise ReplError(f"there is no veto on the plan to {session.words.action(action)}")
    session.take(f"allowed: {session.words.action(action)}", lambda advisor: advisor.allow(action))
    _show_new_choices(session, before)


@topic.command("pin", "CITY")
def pin(session: Session, text: str) -> None:
    """Leave a city alone: choose no plan for it."""
    name = session.advisor.city(text)
    session.change(f"pinned {name}", lambda advisor: advisor.pin(name))


@topic.command("unpin", "CITY")
def unpin(session: Session, text: str) -> None:
    """Hand a pinned city back to the advisor."""
    name = session.advisor.city(text)
    session.change(f"unpinned {name}", lambda advisor: advisor.unpin(name))


def _show_new_choices(session: Session, before: set[Action]) -> None:
    """Numbers stay as they were, so that several plans of one list can be vetoed in turn."""
    for action in sorted(session.chosen() - before, key=str):
        session.screen.say(f"  Now chosen: {session.words.action(action)}")


def _list(session: Session, proposals: Sequence[Proposal]) -> None:
    chosen, counsel = session.chosen(), Counsel(session.advisor)
    session.number((Plan(plan.action),) for plan in proposals)
    for number, plan in enumerate(proposals, 1):
        show_plan(session.screen, counsel, Entry(number, plan, plan.action in chosen), marked=True)
    if not proposals:
        session.screen.say("There is no such plan.")
