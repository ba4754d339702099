"""The orders that can be given by name."""

import inspect

from freeciv_tms import client
from freeciv_tms._kinds import family, parts_of

ORDERS: dict[str, type[client.Order]] = {
    kind.__name__: kind for kind in family(client.Order) if kind.__name__ in client.__all__
}


def signature(name: str) -> str:
    """Such as "Perform(unit, action, [target], [sub_target])"."""
    fields = (p.argument if p.required else f"[{p.argument}]" for p in parts_of(ORDERS[name]))
    return f"{name}({', '.join(fields)})"


def meaning(name: str) -> str:
    return " ".join((inspect.getdoc(ORDERS[name]) or "").split())
