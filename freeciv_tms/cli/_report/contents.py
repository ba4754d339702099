"""What the report says: its alerts, its rows of plans and its cards of cities."""

from collections import Counter
from typing import Any, NamedTuple

from freeciv_tms.advisor import Advisor, city_names
from freeciv_tms.cli._report.map import draw, site_letter, tile_id
from freeciv_tms.cli._shared.counsel import Counsel, Entry
from freeciv_tms.cli._shared.figures import city_figures
from freeciv_tms.cli._words import Line, capital
from freeciv_tms.economy import CityModel
from freeciv_tms.engine import ANY
from freeciv_tms.facts import CeaseFireEnds, Player, WarRisk, WarSigns
from freeciv_tms.game import Position
from freeciv_tms.terrain import QualitativeMap, Sites

_SITES = 9
_RUNNERS_UP = 5  # in each city; the proofs of lesser plans are left out, to save room
_BEFORE_THREATS = 3  # items of the checklist


class Link(NamedTuple):
    """Words, and the id of what they lead to."""

    words: str
    id: str


class Alert(NamedTuple):
    """An item at the top of the page. `label` says in a word how pressing it is."""

    label: str
    text: str
    links: list[Link]


class Row(NamedTuple):
    """A plan. `defeat` and `winners` say why it is not chosen; `proof` may be left empty."""

    number: int
    chosen: bool
    urgent: bool
    order: str
    effect: str
    reason: str
    tile: str
    defeat: str
    winners: list[Link]
    proof: list[Line]


class Contents:
    """The values that the page's template shows."""

    def __init__(self, advisor: Advisor) -> None:
        self._counsel = Counsel(advisor)
        self._advisor, self._game, self._words = advisor, advisor.game, self._counsel.words
        self._names = city_names(self._game)
        self._passed_over = Counter[str | None]()

    def values(self) -> dict[str, Any]:
        counsel, game = self._counsel, self._game
        chosen = counsel.agenda(entry for entry in counsel.entries if entry.chosen)
        others = counsel.agenda((e for e in counsel.entries if not e.chosen), errands=False)
        world = QualitativeMap(game)
        sites = [site.position for site in Sites(world).best(_SITES)]
        troubles = {model.city.id: self._trouble(model) for model in self._advisor.economy}
        rank = {name: number for number, name in enumerate(chosen.cities)}
        cards = [
            self._card(id, troubles[id], chosen.cities.get(name, []), others.cities.get(name, []))
            for id, name in sorted(
                ((id, self._names[id]) for id in game.cities),
                key=lambda city: (not troubles[city[0]], rank.get(city[1], len(rank))),
            )
        ]
        ours = {self._names[id] for id in game.cities}

        def national(cities: dict[Any, list[Entry]], own: list[Entry]) -> list[Row]:
            """A plan about a city that is not ours has no card to go on."""
            abroad = [entry for name in cities if name not in ours for entry in cities[name]]
            return self._rows([*own, *abroad])

        errands = [
            (capital(self._words.errand([entry.plan.action for entry in errand])), errand)
            for errand in chosen.errands
        ] + [("Keep the guards where they are", chosen.staying)] * bool(chosen.staying)
        return {
            "game": game,
            "warnings": self._advisor.warnings,
            "alerts": self._alerts(),
            "nation": national(chosen.cities, chosen.nation),
            "nation_others": national(others.cities, others.nation),
            "cards": cards,
            "errands": [(order, self._rows(errand)) for order, errand in errands],
            "sites": [
                (site_letter(n), Link(capital(self._words.places.tile(site)), tile_id(site)))
                for n, site in enumerate(sites)
            ],
            "rivals": self._rivals(),
            "map": draw(counsel, world, sites, troubles),
        }

    def _alerts(self) -> list[Alert]:
        ids, alerts = {name: id for id, name in self._names.items()}, []
        for item in self._counsel.checklist:
            links = [Link("See the city", f"city-{ids[item.city]}")] if item.city else []
            if item.cure:
                order = self._counsel.order(item.cure, under=item.city)
                links = [Link(order, f"plan-{self._counsel.numbers[item.cure.action]}")]
            alerts.append(Alert("Urgent" if item.urgent else "Soon", item.text, links))
        first = min(_BEFORE_THREATS, sum(i.kind != "finish" for i in self._counsel.checklist))
        threats = [Alert("Threat", threat, []) for threat in self._counsel.threats()]
        return [*alerts[:first], *threats, *alerts[first:]]

    def _trouble(self, model: CityModel) -> str:
        name = self._names[model.city.id]
        kinds = {item.kind for item in self._counsel.checklist if item.city == name and item.urgent}
        troubles = {
            "in disorder": model.report.disorder,
            "about to riot": "riot" in kinds and not model.report.disorder,
            "starving": model.report.surplus.food < 0,
            "undefended": "empty in danger" in kinds,
            "losing a unit": "waste shields" in kinds,
        }
        return capital(", ".join(words for words, is_so in troubles.items() if is_so))

    def _card(
        self, id: int, trouble: str, chosen: list[Entry], others: list[Entry]
    ) -> dict[str, Any]:
        model, name = self._advisor.economy.city(id), self._names[id]
        return {
            "id": id,
            "name": name,
            "size": model.city.size,
            "place": Link(
                self._words.places.coordinates(model.city.position), tile_id(model.city.position)
            ),
            "trouble": trouble,
            "surplus": model.report.surplus,
            "figures": city_figures(self._game, model),
            "chosen": self._rows(chosen, under=name),
            "others": self._rows(others, under=name),
        }

    def _rows(self, entries: list[Entry], *, under: str | None = None) -> list[Row]:
        return [self._row(entry, under) for entry in entries]

    def _row(self, entry: Entry, under: str | None) -> Row:
        counsel, (number, plan, chosen) = self._counsel, entry
        defeat, winners = ("", []) if chosen else counsel.defeat(plan.action)
        self._passed_over[plan.city] += not chosen
        is_proved = chosen or self._passed_over[plan.city] <= _RUNNERS_UP
        tile = self._scene(plan.action)
        return Row(
            number=number,
            chosen=chosen,
            urgent=plan.urgent and chosen,
            order=counsel.order(plan, under=under),
            effect=counsel.effect(plan),
            reason=counsel.reason(plan),
            tile=tile_id(tile) if tile and tile in self._game.map.tiles else "",
            defeat=defeat,
            winners=[
                Link(self._words.action(each, under=under), f"plan-{counsel.numbers[each]}")
                for each in winners
                if each in counsel.numbers
            ],
            proof=counsel.grounds(plan) if is_proved else [],
        )

    def _scene(self, action: Any) -> Position | None:
        """The tile that an action is about, or else where its unit stands."""
        unit = self._game.units.get(getattr(action, "unit", 0))
        return next(iter(self._words.tiles(action)), unit.position if unit else None)

    def _rivals(self) -> list[dict[str, Any]]:
        kb, rivals = self._advisor.kb, self._game.rivals.items()
        return [
            {
                "number": number,
                "rival": rival,
                "remarks": [
                    self._words.fact(fact)
                    for kind in (WarRisk, WarSigns, CeaseFireEnds)
                    for fact in kb.query(kind(Player(rival.name), ANY))
                ],
            }
            for number, rival in rivals
            if rival.is_alive and rival.relation != "Never met"
        ]
