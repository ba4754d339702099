"""A position's advice on the terminal: the checklist, the nation, the cities, then the units."""

from collections.abc import Sequence

import attrs

from freeciv_tms.advisor import Proposals, WhatIf
from freeciv_tms.cli._shared.counsel import Agenda, Counsel, Entry
from freeciv_tms.cli._shared.screen import Screen, Styled
from freeciv_tms.cli._words import Words, capital, counted
from freeciv_tms.game import Game

TOP = 20
_MOST_ITEMS = 8
_MOST_ERRANDS = 6
_MARGIN = 6


def headline(game: Game) -> str:
    player = game.player
    return (
        f"Turn {game.turn}: {player.name} ({player.nation}), {player.government},"
        f" {counted(len(game.cities), 'city')}, {player.gold} gold"
    )


def show_advice(counsel: Counsel, *, top: int | None = TOP) -> None:
    """Print the `top` chosen plans, or with None every plan, under the headline and checklist."""
    screen = Screen()
    screen.say(headline(counsel.advisor.game), style="bold")
    show_checklist(screen, counsel, whole=top is None)
    show_plans(screen, counsel, top=top)


def show_checklist(screen: Screen, counsel: Counsel, *, whole: bool = False) -> None:
    """Print all that is urgent and, unless the `whole` is wanted, only the first of the rest."""
    items = [i for n, i in enumerate(counsel.checklist) if whole or i.urgent or n < _MOST_ITEMS]
    if items:
        screen.say("\nBefore you end the turn", style="bold underline")
    for item in items:
        words: list[Styled] = [("Urgent: " * item.urgent + item.text, "bold red" * item.urgent)]
        if item.cure and (number := counsel.numbers.get(item.cure.action)):
            cure = counsel.words.action(item.cure.action, under=item.city)
            words.append((f" Plan {number}: {cure}.", ""))
        _numbered(screen, "-", words)
    if rest := len(counsel.checklist) - len(items):
        _numbered(screen, "", [(f"And {rest} more, none urgent.", "dim")])


def show_plans(
    screen: Screen, counsel: Counsel, *, top: int | None = TOP, among: Sequence[Entry] = ()
) -> None:
    """Print the `top` chosen plans and the errands or, with None, every plan with * if chosen.

    Given `among`, only those plans are looked at, and the nation's news is left out.
    """
    entries = [entry for entry in among or counsel.entries if entry.chosen or top is None]
    agenda = counsel.agenda(entries, errands=top is not None)
    ranks = sorted(e.number for group in (agenda.nation, *agenda.cities.values()) for e in group)
    shown = set(ranks[:top])
    groups = [(None, agenda.nation), *agenda.cities.items()]
    is_whole = not (counsel.city or among)
    news = [*counsel.threats(), *filter(None, [counsel.best_site()])] if is_whole else []
    for city, group in groups:
        listed = [entry for entry in group if entry.number in shown]
        if listed or (city is None and news):
            screen.say(f"\n{city or 'The nation'}", style="bold underline")
        for line in news if city is None else ():
            _numbered(screen, "-", [(line, "")])
        for entry in listed:
            show_plan(screen, counsel, entry, under=city, marked=top is None)
    _show_errands(screen, counsel, agenda)
    if len(ranks) > len(shown):
        screen.note(f"\nNot shown: {counted(len(ranks) - len(shown), 'lesser plan')}.")


def show_plan(
    screen: Screen, counsel: Counsel, entry: Entry, *, under: str | None = None, marked: bool
) -> None:
    """The order with its effect, and its reason below."""
    plan = entry.plan
    style = "bold red" if plan.urgent and entry.chosen else "bold" if entry.chosen else ""
    effect = counsel.effect(plan)
    words: list[Styled] = [
        ("Urgent: " * (plan.urgent and entry.chosen) + counsel.order(plan, under=under), style),
        (f" ({effect})" * bool(effect), "cyan"),
    ]
    _numbered(screen, f"{'*' * (marked and entry.chosen)}{entry.number}", words)
    _numbered(screen, "", [(counsel.reason(plan), "dim")])


def show_outcome(screen: Screen, words: Words, outcome: WhatIf) -> None:
    """Print what an action would do to the cities, but not the plans that would come and go."""
    figures = attrs.evolve(outcome, appeared=Proposals(), vanished=Proposals())
    screen.say(words.text(str(figures), about=[outcome.action]))


def _show_errands(screen: Screen, counsel: Counsel, agenda: Agenda) -> None:
    if agenda.errands or agenda.staying:
        screen.say("\nUnits", style="bold underline")
    for errand in agenda.errands[:_MOST_ERRANDS]:
        order = counsel.words.errand([entry.plan.action for entry in errand])
        effect, *unlike = {counsel.effect(entry.plan) for entry in errand}
        each = f" ({'each: ' * (len(errand) > 1)}{effect})" if effect and not unlike else ""
        _numbered(screen, str(errand[0].number), [(capital(order), "bold"), (each, "cyan")])
        if reason := counsel.common_reason(errand):
            _numbered(screen, "", [(reason, "dim")])
    others = sum(map(len, agenda.errands[_MOST_ERRANDS:]))
    rest = [
        f"Other errands: {counted(others, 'unit')}." * bool(others),
        f"Staying on guard: {counted(len(agenda.staying), 'unit')}." * bool(agenda.staying),
    ]
    if any(rest):
        _numbered(screen, "", [(" ".join(filter(None, rest)), "")])


def _numbered(screen: Screen, number: str, words: Sequence[Styled]) -> None:
    screen.indented(f"{number:>{_MARGIN - 2}}  ", words)
