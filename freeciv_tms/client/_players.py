"""Our player, the rivals and what everybody knows, read from the latest packets.

The server blanks what we may not know with plausible values: no gold, anarchy, war with everyone.
Here those become None, so that nobody reasons from them.
"""

from typing import Any

import attrs

from freeciv_tms.client._codebook import Codebook
from freeciv_tms.client._delta import Packet
from freeciv_tms.client._state import State
from freeciv_tms.game import Player, Rates, Rival, Spaceship

KNOWN = "2"  # a tech's character among the inventions
LOST = -1  # in place of the city where a player's wonder stands
ONE = 10_000  # as a fraction is sent
SHIP_STATES: tuple[Any, ...] = ("started", "launched", "arrived")


class Players:
    """Reads the players of a game from one seat."""

    def __init__(self, state: State, book: Codebook) -> None:
        self._state = state
        self._latest = state.latest
        self._book = book
        self._slots = len(self._own["love"])
        self._techs: dict[int, tuple[str, frozenset[str]]] = {}

    def ours(self) -> Player:
        packet, names = self._own, self._book.names
        research = self._latest["research"][self._laboratory(packet)]
        policies = zip(names["multiplier"].values(), packet["multipliers"], strict=True)
        subject = self._book.subject(research["researching"])
        return Player(
            **self._public(packet),
            government=names["government"][packet["government"]],
            target_government=names["government"].get(packet["target_government"]),
            revolution_finishes=packet["revolution_finishes"],
            gold=packet["gold"],
            rates=Rates(packet["tax"], packet["luxury"], packet["science"]),
            techs=self._known(research),
            future_techs=research["future"],
            researching=subject,
            research_goal=self._book.subject(research["goal"]),
            bulbs=research["bulbs"],
            tech_costs={subject: research["cost"]} if subject else {},
            tech_upkeep=packet["tech_upkeep"],
            policies=dict(policies),
            ai_level=names["skill"][packet["skill"]] if self._is_ai(packet) else None,
            style=names["style"].get(packet["style"], ""),
            turns_alive=packet["turns_alive"],
            history=packet["history"],
            achievements=frozenset(names["achievement"][n] for n in self._state.achievements),
            lost_wonders=self._lost_wonders(packet["wonders"]),
            score=packet["score"],
        )

    def rival(self, number: int) -> Rival | None:
        packet, us = self._latest["player"].get(number), self._own["id"]
        ours, theirs = self._relation(us, number), self._relation(number, us)
        if packet is None or number == us or ours is None or theirs is None:
            return None
        research = self._latest["research"].get(self._laboratory(packet))
        embassy = research is not None  # the server shows research to embassies only
        in_touch = embassy or ours["contact"] > 0 or theirs["contact"] > 0
        everyone = self.numbers() if self._is_ai(packet) else []
        loves = {other: packet["love"][other] for other in everyone}
        return Rival(
            **self._public(packet),
            relation=self._standing(ours),
            turns_left=ours["turns_left"],
            contact_turns_left=ours["contact"],
            has_reason_to_cancel=theirs["grievance"] > 0,
            embassy=embassy,
            gives_vision=bool(packet["vision"] >> us & 1),
            is_ai=self._is_ai(packet),
            attitude=loves.get(us),
            attitudes=loves,
            government=self._book.names["government"][packet["government"]] if in_touch else None,
            gold=packet["gold"] if in_touch else None,
            score=packet["score"] if in_touch else None,
            techs=self._known(research) if research else None,
            relations=self._relations(number) if embassy or ours["contact"] > 0 else {},
        )

    def common_knowledge(self) -> dict[str, Any]:
        """The fields of a `Game` that are the same for every player."""
        info, names = self._state.only("game"), self._book.names
        owners = {name: info["wonder_owners"][n] for n, name in self._great_wonders()}
        return {
            "turn": info["turn"],
            "year": info["year"],
            "wonders": {name: owner for name, owner in owners.items() if owner < self._slots},
            "destroyed_wonders": frozenset(n for n in owners if owners[n] == self._slots + 1),
            "world_techs": frozenset(v for n, v in names["tech"].items() if info["world_techs"][n]),
        }

    @property
    def _own(self) -> Packet:
        return self._latest["player"][self._state.seat]

    def numbers(self) -> list[int]:
        return sorted(packet["id"] for packet in self._latest["player"].values())

    def _public(self, player: Packet) -> dict[str, Any]:
        return {
            "number": player["id"],
            "name": player["name"],
            "nation": self._book.names["nation"].get(player["nation"], ""),
            "barbarian": player["barbarian"] > 0,
            "is_alive": player["alive"],
            "team": player["team"],
            "spaceship": self._spaceship(player["id"]),
        }

    def _spaceship(self, player: int) -> Spaceship | None:
        packet = self._latest["spaceship"].get(player)
        if packet is None or not packet["stage"]:
            return None
        return Spaceship(
            **{name: packet[name] for name in attrs.fields_dict(Spaceship) if name in packet},
            state=SHIP_STATES[packet["stage"] - 1],
            launch_year=packet["launched"] if packet["stage"] > 1 else None,
            success_pct=packet["success"] * 100 // ONE,
            travel_years=packet["travel"] // ONE,
        )

    def _is_ai(self, player: Packet) -> bool:
        return "ai" in self._book.members("player_flag", player["flag_bits"])

    def _laboratory(self, player: Packet) -> int:
        number: int = player["team" if self._state.only("game")["pooled_research"] else "id"]
        return number

    def _known(self, research: Packet) -> frozenset[str]:
        inventions, known = self._techs.get(research["id"], ("", frozenset()))
        if inventions != research["inventions"]:
            inventions, techs = research["inventions"], self._book.names["tech"]
            known = frozenset(name for n, name in techs.items() if inventions[n] == KNOWN)
            self._techs[research["id"]] = inventions, known
        return known

    def _lost_wonders(self, cities: tuple[int, ...]) -> frozenset[str]:
        buildings = self._book.names["building"] if LOST in cities else {}
        return frozenset(name for n, name in buildings.items() if cities[n] == LOST)

    def _great_wonders(self) -> list[tuple[int, str]]:
        great = self._book.number("genus", "GreatWonder")
        return [
            (packet["id"], self._book.names["building"][packet["id"]])
            for packet in self._state.rules["building"]
            if packet["genus"] == great
        ]

    def _relation(self, player: int, other: int) -> Packet | None:
        return self._latest["relation"].get(player * self._slots + other)

    def _standing(self, relation: Packet) -> Any:
        return self._book.names["relation"][relation["state"]]

    def _relations(self, number: int) -> dict[int, Any]:
        """How a rival stands with third parties."""
        others = [other for other in self.numbers() if other not in (number, self._state.seat)]
        found = {other: self._relation(number, other) for other in others}
        return {other: self._standing(relation) for other, relation in found.items() if relation}
