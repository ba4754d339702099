"""Tiles, cities and units, each read from the latest packets about it.

A reader gives None for a thing that is gone, or that belongs with the other reader: the server also
sends full packets for a city that a diplomat looks into, so the owner decides and not the packet.
"""

from collections.abc import Mapping
from typing import Any

from freeciv_tms.client._codebook import Codebook
from freeciv_tms.client._delta import Packet
from freeciv_tms.client._state import State
from freeciv_tms.game import City, ForeignCity, Grid, Position, Ruleset, Tile, TradeRoute, Unit

MOODS = ("happy", "content", "unhappy", "angry")
FOUNDED = 1  # how a city was acquired
IN_THE_OPEN = 0  # the use of a foreign unit's packet, unless it lists a city's units for a spy


class Pieces:
    """Reads the things on the map. `worked` is kept by the caller: the tiles of each city."""

    def __init__(
        self, state: State, book: Codebook, grid: Grid, worked: Mapping[int | None, set[Position]]
    ) -> None:
        self._state = state
        self._latest = state.latest
        self._book = book
        self._width = grid.width
        self._worked = worked

    def position(self, index: int) -> Position:
        return index % self._width, index // self._width

    def tile(self, packet: Packet, ruleset: Ruleset) -> Tile:
        terrain = self._book.names["terrain"][packet["terrain"]]
        return Tile(
            terrain,
            ruleset._active_extras(terrain, self._book.members("extra", packet["extras"])),
            owner=self._player(packet["owner"]),
            worked_by=packet["worked"] or None,
            continent=packet["continent"],
        )

    def own_city(self, id: int) -> City | None:
        packet, book = self._latest["city"].get(id), self._book
        if packet is None or packet["owner"] != self._state.seat:
            return None
        position = self.position(packet["tile"])
        citizens = self._latest["citizens"].get(id, packet)  # in 3.0 the city's packet has them
        counters = self._latest["counters"].get(id, {"values": ()})["values"]
        jobs = zip(book.names["specialist"].values(), packet["specialists"], strict=True)
        streak = self._state.streaks.of(id)
        return City(
            id=id,
            name=packet["name"],
            owner=packet["owner"],
            position=position,
            size=packet["size"],
            worked=frozenset(self._worked.get(id, set()) - {position}),
            specialists={name: count for name, count in jobs if count},
            buildings=book.members("building", packet["buildings"]),
            food_stock=packet["food"],
            shield_stock=packet["shields"],
            production=book.production(packet["making_kind"], packet["making"]),
            worklist=tuple(filter(None, (book.production(*item) for item in packet["worklist"]))),
            radius_sq=packet["radius_sq"],
            trade_routes=self._routes(packet) if packet["routes"] else (),
            nationalities=dict(
                zip(citizens.get("nations", ()), citizens.get("nationals", ()), strict=True)
            ),
            was_happy=packet["was_happy"],
            anarchy=packet.get("anarchy", streak.anarchy),
            rapture=packet.get("rapture", streak.rapture),
            had_famine=packet.get("had_famine", False),
            did_buy=packet["did_buy"],
            did_sell=packet["did_sell"],
            turn_founded=packet["founded"],
            turn_last_built=packet["last_built"],
            changed_from=book.production(packet["was_making_kind"], packet["was_making"]),
            before_change_shields=packet["was_shields"],
            disbanded_shields=packet["disbanded"],
            caravan_shields=packet["caravans"],
            last_shield_surplus=packet["last_surplus"],
            original_owner=self._founder(packet),
            history=packet["history"],
            counters=dict(zip(book.names["counter"].values(), counters, strict=False)),
        )

    def foreign_city(self, id: int) -> ForeignCity | None:
        packet = self._any_city(id)
        if packet is None or packet["owner"] == self._state.seat:
            return None
        return ForeignCity(
            id=id,
            name=packet["name"],
            owner=packet["owner"],
            position=self.position(packet["tile"]),
            size=packet["size"],
            occupied=packet.get("occupied", False),
            walls=packet["walls"] > 0,
            buildings=self._book.members("building", packet["buildings"]),
        )

    def own_unit(self, id: int) -> Unit | None:
        packet = self._latest["unit"].get(id)
        if packet is None or packet["owner"] != self._state.seat:
            return None
        return Unit(
            **self._outside(packet),
            home=packet["home"] or None,
            moves_left=packet["moves"],
            fuel=packet["fuel"],
            activity_progress=packet["progress"],
            has_orders=packet["has_orders"],
            destination=self.position(packet["goal"]) if packet["goal"] >= 0 else None,
            automated=bool(packet["agent"]),
            done_moving=packet["done"],
            born=packet.get("born"),
            facing=packet["facing"],
        )

    def foreign_unit(self, id: int) -> Unit | None:
        packet = self._latest["foreign_unit"].get(id) or self._latest["unit"].get(id)
        if packet is None or packet["owner"] == self._state.seat:
            return None
        return Unit(**self._outside(packet)) if packet.get("use", 0) == IN_THE_OPEN else None

    def figures(self, id: int) -> dict[str, Any]:
        """A city's output and moods as the server last told them."""
        packet, outputs = self._latest["city"][id], self._book.names["output"].values()
        return {
            "id": id,
            "name": packet["name"],
            "player": packet["owner"],
            "size": packet["size"],
            **{
                row: dict(zip(outputs, packet[row], strict=True))
                for row in ("surplus", "waste", "usage")
            },
            "citizens": {mood: packet[mood][-1] for mood in MOODS},  # after every influence
            "pollution": packet["pollution"],
        }

    def _player(self, number: int | None) -> int | None:
        """Nobody is sent as a number that no player has, which differs between versions."""
        return number if number in self._latest["player"] else None

    def _founder(self, city: Packet) -> int | None:
        """3.0 does not tell. Later servers name nobody to the very player who founded the city."""
        if "original" not in city:
            return None
        named = self._player(city["original"])
        return (
            city["owner"] if named is None and city.get("acquired", FOUNDED) == FOUNDED else named
        )

    def _any_city(self, id: int) -> Packet | None:
        return self._latest["city"].get(id) or self._latest["foreign_city"].get(id)

    def _routes(self, city: Packet) -> tuple[TradeRoute, ...]:
        packets, names = self._state.routes.get(city["id"], {}), self._book.names
        routes = []
        for route in (packets[index] for index in range(city["routes"]) if index in packets):
            # A ruleset of 3.2 may keep the partner hidden. The server's value holds all the same.
            unseen = {"owner": -1, "size": 0, "tile": city["tile"]}
            partner = self._any_city(route["partner"]) or unseen
            routes.append(
                TradeRoute(
                    partner=route["partner"],
                    owner=partner["owner"],
                    position=self.position(partner["tile"]),
                    size=partner["size"],
                    continent=self._latest["tile"].get(partner["tile"], {}).get("continent", 0),
                    direction=names["direction"][route["direction"]],
                    goods=names["good"].get(route["good"]),
                    value=route["value"],
                )
            )
        return tuple(routes)

    def _outside(self, unit: Packet) -> dict[str, Any]:
        """What anyone can see of a unit."""
        names = self._book.names
        activity = names["activity"][unit["activity"]].lower()
        target = names["extra"].get(unit["target"])
        if target is None:  # in 3.0 these two, without a target, change the terrain
            activity = {"irrigate": "cultivate", "mine": "plant"}.get(activity, activity)
        return {
            "id": unit["id"],
            "type": names["unit_type"][unit["type"]],
            "owner": unit["owner"],
            "position": self.position(unit["tile"]),
            "hp": unit["hp"],
            "veteran": unit["veteran"],
            "activity": "clean" if activity in ("pollution", "fallout") else activity,
            "activity_target": target,
            "transported_by": unit["carrier"] if unit["carried"] else None,
        }
