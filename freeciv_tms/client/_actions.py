"""Asking the server what a unit may do, and having it do so. Every unit action passes through here.

Freeciv 3.0 has no actions for tile work, fortifying or boarding, but packets of their own. They are
offered under their later names, so that one order serves every version.
"""

import attrs

from freeciv_tms.client._delta import Packet
from freeciv_tms.client._seat import Refused, Seat, Stale
from freeciv_tms.game import Game, NotFound, Position, Unit

NO_TARGET = -1
CERTAIN, NOT_WORKED_OUT = 200, 254  # as the odds of an action are sent
REFUSALS = (93, 117)  # the events of a message about a bad command, and an illegal action
PRICED = ("Bribe Unit", "Incite City", "Incite City Escape", "Upgrade Unit")

ACTIVITIES = {
    "Fortify": "Fortifying", "Convert Unit": "Convert", "Pillage": "Pillage",
    "Build Irrigation": "Irrigate", "Build Mine": "Mine", "Build Road": "Road",
    "Build Base": "Base", "Cultivate": "Cultivate", "Plant": "Plant",
    "Transform Terrain": "Transform", "Clean": "Clean", "Clean Pollution": "Pollution",
    "Clean Fallout": "Fallout",
}  # fmt: skip
"""The actions that start something which takes turns, and the server's name for that."""

Target = Position | int | None


@attrs.frozen
class LegalAction:
    """What the server says of an action that a unit could try.

    `odds` are the least and the greatest chance of success that fit what we know. `price` is in
    gold, for bribing, inciting and upgrading.
    """

    odds: tuple[float, float]
    price: int | None = None


def legal_actions(seat: Seat, unit: Unit, target: Target) -> dict[str, LegalAction]:
    """The actions that the server would offer a human for this unit and target."""
    answer = _ask_odds(seat, unit, target)
    return {
        action: LegalAction(odds, _price(seat, unit, action, answer) if action in PRICED else None)
        for action, odds in _possible(seat, answer).items()
    }


def first_legal(seat: Seat, unit: Unit, wanted: tuple[str, ...], target: Target) -> str | None:
    """The first legal action whose name begins like one of those wanted, in their order."""
    legal = _possible(seat, _ask_odds(seat, unit, target))
    return next((action for name in wanted for action in legal if action.startswith(name)), None)


def perform(
    seat: Seat, unit: Unit, action: str, target: Target = None, sub_target: str | None = None
) -> None:
    """Have the unit do an action. Raises `Refused`, with the reason, if it does not."""
    if action in ACTIVITIES:
        if target not in (None, unit.position, unit.id):
            raise Stale(f"{action} is done where the unit stands, which is {unit.position}")
        _start(seat, unit, action, sub_target)
        return
    before = seat.game
    if action not in before.ruleset.actions:
        raise Refused(_why_unknown(before, unit, action))
    number = _target_number(seat, unit, action, target)
    detail = _sub_target_number(seat, action, sub_target)
    if before.ruleset.actions[action].target == "unit":
        target = number
    legal = action in _possible(seat, _ask_odds(seat, unit, target))
    if not legal and (reason := before.why_cannot(unit, action, target)):
        raise Refused(reason)
    # Trying what we know to be illegal costs nothing, and 3.0 then explains itself.
    name = _city_name(seat, unit) if action == "Found City" else ""
    news = seat.hear(
        "act",
        unit=unit.id,
        target=number,
        sub_target=detail,
        name=name,
        action=seat.number("action", action),
    )
    complaints = [message for message in news if message["event"] in REFUSALS]
    traceless = action.startswith("Investigate City")
    if not legal or complaints or (seat.game is before and not traceless):
        # Some failures, such as a bribe that we cannot pay, come as ordinary news.
        told = [seat.message(message).text for message in complaints or news]
        raise Refused(told[-1] if told else _why_illegal(before, action))


def _why_illegal(game: Game, action: str) -> str:
    """What is left when the ruleset's enablers allow an action and the server does not."""
    if action == "Upgrade Unit":
        return f"the upgrade costs more than our {game.player.gold} gold, or the unit would not fit"
    return f"the server does not allow {action} here"


def begin(seat: Seat, unit: Unit, activity: str, extra: str | None = None) -> None:
    """Set a unit's activity, by the server's name for it."""
    target = NO_TARGET if extra is None else seat.number("extra", extra)
    seat.ask("activity", unit=unit.id, activity=seat.number("activity", activity), target=target)


def _start(seat: Seat, unit: Unit, action: str, extra: str | None) -> None:
    activity = ACTIVITIES[action]
    shown = {activity.lower(), "fortified"} if action == "Fortify" else {activity.lower()}
    if action.startswith("Clean"):
        dirt = seat.game.ruleset.extras.get(extra or "")
        fallout = "Fallout" in dirt.causes if dirt else action == "Clean Fallout"
        shown = {"clean"}
        activity = "Clean" if seat.minor >= 2 else "Fallout" if fallout else "Pollution"
    elif action.startswith("Build") and extra is None:
        raise Refused(f"{action} needs the extra to build as its sub_target")
    elif seat.minor == 0:
        activity = {"Cultivate": "Irrigate", "Plant": "Mine"}.get(activity, activity)
    before = seat.game
    begin(seat, unit, activity, extra)
    now = seat.game.units.get(unit.id)
    if now is None or now.activity not in shown or extra not in (None, now.activity_target):
        raise Refused(_why_not_begun(before, unit, action, extra))


def _why_not_begun(game: Game, unit: Unit, action: str, extra: str | None) -> str:
    if action in game.ruleset.actions and (reason := game.why_cannot(unit, action)):
        return reason
    tile = game.map.tiles[unit.position]
    if extra is not None and action.startswith("Build"):
        for req in game.ruleset.extras[extra].reqs:
            if not game.meets([req], tile=unit.position, unit=unit, possible=True):
                return f"{extra} needs {req.in_words()}"
    elif extra is not None and extra not in tile.extras:
        return f"the tile has no {extra}"
    what = f"{action} ({extra})" if extra else action
    return f"{unit.type} cannot do {what} on this {tile.terrain}"


def _why_unknown(game: Game, unit: Unit, action: str) -> str:
    try:
        return str(game.why_cannot(unit, action))
    except NotFound as error:
        return str(error)


def _place(game: Game, unit: Unit, target: Target) -> Position:
    if not isinstance(target, int):
        return unit.position if target is None else target
    other = game.units.get(target) or game.foreign_units.get(target)
    if other is None:
        city = game.cities.get(target) or game.foreign_cities.get(target)
        hint = f"; aim at {city.name} by its position, {city.position}" if city else ""
        raise Stale(f"no unit {target} is in sight{hint}")
    return other.position


def _target_number(seat: Seat, unit: Unit, action: str, target: Target) -> int:
    game = seat.game
    position = _place(game, unit, target)
    index, city = seat.index(position), game.city_at(position)
    match game.ruleset.actions[action].target:
        case "self":
            if position != unit.position:
                raise Refused(f"{action} takes no target")
            return unit.id
        case "city":
            if city is None:
                raise Stale(f"no city is known at {position}")
            return city.id
        case "unit" if isinstance(target, int):
            return target
        case "unit":
            others = [other.id for other in game.units_at(position) if other.id != unit.id]
            if not others:
                raise Stale(f"no unit is seen at {position}")
            fit = (id for id in others if action in _possible(seat, _ask_odds(seat, unit, id)))
            return next(fit, others[0])
    return index


def _sub_target_number(seat: Seat, action: str, name: str | None) -> int:
    kind = ""
    if action.startswith("Targeted Steal Tech"):
        kind = "tech"
    elif action.startswith(("Targeted Sabotage City", "Surgical Strike Building")):
        kind = "building"
    if not kind:
        if name is not None:
            raise Refused(f"{action} takes no sub_target")
        return NO_TARGET if seat.minor else 0
    if kind == "building" and seat.minor == 0:  # where 0 stands for the city's production
        return 0 if name is None else seat.number(kind, name) + 1
    if name is None:
        raise Refused(f"{action} needs a {kind} as its sub_target")
    return seat.number(kind, name)


def _city_name(seat: Seat, unit: Unit) -> str:
    suggestions = seat.link.state.latest["city_name"]
    seat.ask("suggest_name", unit=unit.id)
    return str(suggestions[None]["name"]) if suggestions else ""


def _ask_odds(seat: Seat, unit: Unit, target: Target) -> Packet:
    seat.ask(
        "ask_odds",
        unit=unit.id,
        victim=target if isinstance(target, int) else 0,
        tile=seat.index(_place(seat.game, unit, target)),
        extra=NO_TARGET,
        quietly=True,
    )
    return seat.link.state.only("odds")


def _possible(seat: Seat, answer: Packet) -> dict[str, tuple[float, float]]:
    possible = {}
    for action, pair in zip(seat.view.book.names["action"].values(), answer["odds"], strict=True):
        least, most = divmod(pair, 256)
        if least == NOT_WORKED_OUT:
            possible[action] = 0.0, 1.0
        elif most:
            possible[action] = least / CERTAIN, most / CERTAIN
    return possible


def _price(seat: Seat, unit: Unit, action: str, odds: Packet) -> int | None:
    number = seat.number("action", action)
    target = odds["victim" if seat.game.ruleset.actions[action].target == "unit" else "city"]
    seat.ask("ask_price", unit=unit.id, target=target, action=number, quietly=True)
    answer = seat.link.state.latest["price"].get(None)
    return answer["gold"] if answer and answer["action"] == number else None
