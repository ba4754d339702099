"""What a plan brings and costs, and how long it takes."""

from collections import Counter

from freeciv_tms.advisor import Proposal
from freeciv_tms.cli._words.english import counted

RESOURCES = {
    "shield": "shields",
    "growth": "food",
    "room": "room to grow",
    "land": "yield",
    "treasury": "gold",
    "price": "gold",
    "coinage": "gold",
    "empire": "output in other cities",
    "expansion": "new cities",
    "work": "workers",
    "progress": "steps towards what is asked for",
    "stock": "stored shields",
    "exploration": "explorers",
    "spaceship": "parts of a spaceship",
}
"""What a sentence calls the resources whose own names a player would not know."""

_EACH_TURN = "food", "shield", "trade", "gold", "luxury", "science"
_PAID_AS = {"treasury": "gold", "coinage": "gold"}


def outcome(plan: Proposal) -> str:
    """Such as "+2 food, -1 gold a turn; throws away 18 shields". It may be empty."""
    net = Counter[str]()
    for sign, amounts in ((1, plan.benefits), (-1, plan.costs)):
        for resource, amount in amounts.items():
            net[_PAID_AS.get(resource, resource)] += sign * amount
    outputs = sorted(((net.pop(name, 0), name) for name in _EACH_TURN), key=lambda o: o[0] < 0)
    steady = ", ".join(
        "+" * (n > 0) + (counted(n, name) if name == "shield" else f"{n} {name}")
        for n, name in outputs
        if n
    )
    others = (_effect(resource, amount) for resource, amount in net.items() if amount)
    return "; ".join(filter(None, [steady and f"{steady} a turn", *others]))


def duration(plan: Proposal) -> str:
    return counted(plan.turns, "turn") if plan.turns else "now"


def _effect(resource: str, amount: int) -> str:
    gained, size = amount > 0, abs(amount)
    match resource:
        case "progress" | "exploration" | "spaceship":  # These only rank plans.
            return ""
        case "price":
            return f"{'brings' if gained else 'costs'} {size} gold"
        case "stock" if not gained:
            return f"throws away {counted(size, 'shield')}"
        case "citizens":
            return f"{'adds' if gained else 'takes'} {counted(size, 'citizen')}"
        case "room":
            return f"room for {size} {'more' if gained else 'fewer'} citizen{'s' * (size != 1)}"
        case "growth":
            return f"{'faster' if gained else 'slower'} growth"
        case "defence":
            return f"a {'stronger' if gained else 'weaker'} defence"
        case "expansion" if gained:
            return counted(size, "new city")
        case "work" if gained:
            return "can improve land"
        case "empire":
            return f"{amount:+} output a turn in other cities"
    return f"{amount:+} {RESOURCES.get(resource, resource)}"
