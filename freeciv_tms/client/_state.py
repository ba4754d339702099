"""All that the server has told us and still holds, as packets.

The delta coding's memory already is the latest packet about each tile, city, unit and player, so it
serves as the state. Nothing here grows with the number of turns.
"""

import collections
from collections.abc import Callable

import attrs

from freeciv_tms.client._delta import Memory, Packet
from freeciv_tms.client._layouts import RULES
from freeciv_tms.client._streaks import Streaks

KEPT_MESSAGES = 1000

# A packet about a thing makes the server forget its other packets about that thing.
CANCELS = {
    "city": ("foreign_city",),
    "foreign_city": ("city", "citizens"),
    "city_gone": ("city", "foreign_city", "citizens"),
    "unit": ("foreign_unit",),
    "foreign_unit": ("unit",),
    "unit_gone": ("unit", "foreign_unit"),
    "player_gone": ("player",),
    "research_gone": ("research",),
}
# What the server sends afresh, coded against zero, when a connection changes seats.
SEAT_BOUND = (
    "tile", "city", "foreign_city", "citizens", "counters", "unit", "foreign_unit", "research",
)  # fmt: skip
PACTS = range(5, 8)  # the kinds of clause of which a treaty holds one at most
GOLD = 1  # the kind of clause of which each side gives one at most

Clause = tuple[int, int, int]


@attrs.define
class Talks:
    """An open meeting: the giver, kind and value of each clause on the table."""

    clauses: set[Clause] = attrs.Factory(set)
    offered: bool = False  # they have signed, and we have not
    signed: bool = False  # we have


class State:
    """The latest packets by type and key, and the keys of those that the view has yet to see."""

    def __init__(self) -> None:
        self.latest: dict[str, Memory] = collections.defaultdict(dict)
        self.news: dict[str, set[int]] = collections.defaultdict(set)
        self.rules: dict[str, list[Packet]] = collections.defaultdict(list)
        self.routes: dict[int, dict[int, Packet]] = {}  # by city, then by place in its list
        self.talks: dict[int, Talks] = collections.defaultdict(Talks)  # by rival
        self.streaks = Streaks()
        self.achievements: set[int] = set()
        self.messages: collections.deque[Packet] = collections.deque(maxlen=KEPT_MESSAGES)
        self.connection = -1  # our own id, once we have joined
        self.seat: int | None = None  # the player whom we play or observe
        self.observing = False
        self.on_thaw: Callable[[], object] = lambda: None  # called once a phase's news is all out
        self.phases = 0  # how many have begun
        self.over = False
        self.winners: set[int] = set()

    def handler(self, name: str) -> Callable[[Packet], object]:
        """What takes in a decoded packet of this type."""
        special: dict[str, Callable[[Packet], object]] = {
            "message": self.messages.append,
            "connection": self._connection,
            "phase": self._phase,
            "thaw": lambda packet: self.on_thaw(),
            "route": self._route,
            "city_gone": self._city_gone,
            "achieved": self._achieved,
            "clause_added": self._clause_added,
            "clause_dropped": self._clause_dropped,
            "signatures": self._signatures,
            "talks_opened": lambda packet: self.talks[packet["rival"]],
            "talks_closed": lambda packet: self.talks.pop(packet["rival"], None),
            "control": self._new_rules,
        }
        if name in special:
            return special[name]
        if name in RULES:
            return lambda packet: self.rules[name].append(packet)
        if name in CANCELS:
            return lambda packet: self._cancel(name, packet["id"])
        return lambda packet: self.news[name].add(packet.get("id", 0))

    def only(self, name: str) -> Packet:
        """The latest packet of a type that has no key."""
        return self.latest[name][None]

    def holders(self) -> dict[int, str]:
        """The other users who are connected and hold a seat, by their player's number."""
        return {
            each["player"]: each["user"]
            for each in self.latest["connection"].values()
            if each["used"] and not each["observer"] and each["id"] != self.connection
            if each["player"] in self.latest["player"]
        }

    def _cancel(self, name: str, key: int) -> None:
        self.news[name].add(key)
        for other in CANCELS[name]:
            self.latest[other].pop(None, None)  # where packets are coded against the last of a type
            if self.latest[other].pop(key, None):
                self.news[other].add(key)

    def _city_gone(self, packet: Packet) -> None:
        self._cancel("city_gone", packet["id"])
        self.routes.pop(packet["id"], None)

    def _route(self, packet: Packet) -> None:
        self.routes.setdefault(packet["city"], {})[packet["index"]] = packet
        self.news["city"].add(packet["city"])

    def _achieved(self, packet: Packet) -> None:
        if packet["gained"]:
            self.achievements.add(packet["id"])
            self.news["achieved"].add(packet["id"])

    def _clause_added(self, packet: Packet) -> None:
        talks, clause = self.talks[packet["rival"]], _clause(packet)
        if packet["kind"] in PACTS:
            talks.clauses = {old for old in talks.clauses if old[1] not in PACTS}
        if packet["kind"] == GOLD:
            talks.clauses = {old for old in talks.clauses if old[:2] != clause[:2]}
        talks.clauses.add(clause)
        talks.offered = talks.signed = False  # any change wipes both signatures

    def _clause_dropped(self, packet: Packet) -> None:
        talks = self.talks[packet["rival"]]
        talks.clauses.discard(_clause(packet))
        talks.offered = talks.signed = False

    def _signatures(self, packet: Packet) -> None:
        talks = self.talks[packet["rival"]]
        talks.offered, talks.signed = packet["theirs"] and not packet["ours"], packet["ours"]

    def _phase(self, packet: Packet) -> None:
        self.phases += 1
        self.streaks.count(self.latest["game"].get(None, {}).get("turn"), self.latest["city"])
        self.news["city"].update(self.streaks.changed)

    def _new_rules(self, packet: Packet) -> None:
        self.rules.clear()
        self.rules["control"].append(packet)

    def _connection(self, packet: Packet) -> None:
        if packet["id"] != self.connection:
            return
        seat = packet["player"] if packet["player"] in self.latest["player"] else None
        self.observing = packet["observer"]
        if seat != self.seat:
            self.seat = seat
            for name in SEAT_BOUND:
                self.news[name].update(key for key in self.latest[name] if key is not None)
                self.latest[name].clear()


def _clause(packet: Packet) -> Clause:
    return packet["giver"], packet["kind"], packet["value"]
