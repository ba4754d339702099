"""Effects summed from bits, so that equal cities share the work, within a turn and across turns.

Each requirement that bears on cities is given a bit, which the game judges. An effect applies when
all of its bits are set. What the effects add up to is then a function of one integer, and is
cached on it. Nothing cached here refers to a game.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from freeciv_tms.economy._outputs import Outputs
from freeciv_tms.economy._scope import CITY_EFFECTS, TILE_EFFECTS, Question
from freeciv_tms.game import City, Effect, Game, Position, Requirement, Ruleset, Tile

Subject = Literal[
    "question", "nation", "continent", "size", "building", "city", "tile", "surroundings", "item"
]
Judged = list[tuple[int, tuple[Requirement]]]  # each bit, with its requirement

_NO_OUTPUT = len(Outputs._fields)
_ZEROS = (0,) * (_NO_OUTPUT + 1)
_WIDE_RANGES = {"Player", "Team", "Alliance", "World"}
_BUILDING_SUBJECTS: dict[str, Subject] = {
    "City": "building",
    "Continent": "continent",
    **dict.fromkeys(_WIDE_RANGES, "nation"),
}
_GROUND_KINDS = {
    "Terrain", "TerrainClass", "TerrainFlag", "TerrainAlter", "Extra", "ExtraFlag", "RoadFlag",
    "BaseFlag",
}  # fmt: skip
_PLACE_KINDS = {*_GROUND_KINDS, "CityTile", "MaxUnitsOnTile", "MinLatitude", "MaxLatitude"}


class Term(NamedTuple):
    """An effect, as it answers one question."""

    bits: int
    slot: str  # the effect's type; for a specialist, "Specialist_Output elvis"
    output: int
    value: int
    multiplier: str | None
    item_reqs: tuple[Requirement, ...]  # about the unit type or building that is asked about


class Sums:
    """What the effects of each type add up to, for one city or one tile."""

    def __init__(self, terms: Iterable[Term], bits: int) -> None:
        self._sums: dict[str, list[int]] = defaultdict(lambda: list(_ZEROS))
        self._by_item: dict[str, list[Term]] = defaultdict(list)
        # Filled in on demand: the upkeep of a unit type, and that of a whole army.
        self.upkeep: dict[str | tuple[str, ...], Outputs] = {}
        self._specialists: dict[str, Outputs] = {}
        for term in terms:
            if term.bits & bits == term.bits:
                if term.item_reqs:
                    self._by_item[term.slot].append(term)
                else:
                    self._sums[term.slot][term.output] += term.value

    def __call__(self, type: str, output: int = _NO_OUTPUT) -> int:
        return self._sums.get(type, _ZEROS)[output]

    def each(self, type: str) -> Sequence[int]:
        """The sum for each output."""
        return self._sums.get(type, _ZEROS)[:_NO_OUTPUT]

    def specialist(self, name: str) -> Outputs:
        if name not in self._specialists:
            self._specialists[name] = Outputs(*self.each(f"Specialist_Output {name}"))
        return self._specialists[name]

    def about(
        self,
        game: Game,
        type: str,
        output: int = _NO_OUTPUT,
        *,
        unit: str | None = None,
        building: str | None = None,
    ) -> int:
        """The sum for one unit type or building."""
        amount = self._sums.get(type, _ZEROS)[output]
        for term in self._by_item.get(type, ()):
            if term.output == output and game.meets(term.item_reqs, unit=unit, building=building):
                amount += term.value
        return amount


class EffectIndex:
    """A ruleset's effects on cities as terms, and their requirements by what they speak of."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self._bits: dict[Requirement, int] = {}
        self.tile_terms = list(self._terms(TILE_EFFECTS))
        self.city_terms = list(self._terms(CITY_EFFECTS))
        # A building that is not yet built has no effect on the bits, but its being obsolete must
        # show in them, since a what-if may build it. So must the specialists that are on offer.
        for building in ruleset.buildings.values():
            self._bits_of(building.obsolete_by)
        self._staff_mask = self._bits_of(r for s in ruleset.specialists.values() for r in s.reqs)
        self._about: dict[Subject, Judged] = defaultdict(list)
        self._of_building: dict[str, Judged] = defaultdict(list)
        self._professions: dict[int, list[str]] = {}
        self._unbuilt = 0
        for req, bit in self._bits.items():
            self._about[self._subject(req)].append((bit, (req,)))
            if self._subject(req) == "building":
                self._of_building[req.name].append((bit, (req,)))
                self._unbuilt |= 0 if req.present else bit
        self.nation_mask = sum(bit for bit, _ in self._about["nation"])
        self.tile_mask = sum(bit for bit, _ in self._about["tile"] + self._about["surroundings"])
        self.looks_around = bool(self._about["surroundings"]) or any(
            req.kind in _PLACE_KINDS for _, (req,) in self._about["city"]
        )
        self.far_reaching = frozenset(self._far_reaching())
        self.entangled = self.far_reaching.union(*map(self._buildings_behind, self._about["city"]))
        seats = (req for effect in ruleset.effects_of("Gov_Center") for req in effect.reqs)
        self.seat_makers = {name for req in seats for name in self._buildings_behind((0, (req,)))}
        self.required_extras = frozenset(self._required_extras())
        self.buildings_widen_empire = any(
            req.kind == "Building"
            for type in ("Empire_Size_Base", "Empire_Size_Step")
            for effect in ruleset.effects_of(type)
            for req in effect.reqs
        )

    def judge_nation(self, game: Game) -> int:
        return _judge(self._about["nation"], game, None)

    def judge_city(self, game: Game, city: City, verdicts: dict[Hashable, int]) -> int:
        """`verdicts` keeps what a size or a building decides, in nations with the same bits."""
        bits = self._unbuilt + _judge(self._about["city"], game, city)
        if city.position in game.map.tiles:  # a city that is only imagined is on no continent
            bits += _judge(self._about["continent"], game, city)
        if city.size not in verdicts:
            verdicts[city.size] = _judge(self._about["size"], game, city)
        bits += verdicts[city.size]
        # Each building that stands flips some bits of a city that has built nothing.
        for name in city.buildings:
            bits ^= verdicts[name] if name in verdicts else self.flips(game, name, verdicts)
        return bits

    def flips(self, game: Game, building: str, verdicts: dict[Hashable, int]) -> int:
        """The bits that a building changes, if it is not one of those that are `entangled`."""
        if building not in verdicts:
            reqs = self._of_building.get(building, [])
            host = City(id=0, name="", owner=0, position=(0, 0), buildings=frozenset([building]))
            unbuilt = self._unbuilt & sum(bit for bit, _ in reqs)
            verdicts[building] = _judge(reqs, game, host) ^ unbuilt
        return verdicts[building]

    def professions(self, game: Game, city: City, bits: int) -> list[str]:
        """The kinds of specialist on offer in a city with these bits, its nation's among them."""
        bits &= self._staff_mask
        if bits not in self._professions:
            first, *others = self.ruleset.specialists.values()
            offered = (each.name for each in others if game.meets(each.reqs, city=city))
            self._professions[bits] = [first.name, *offered]
        return self._professions[bits]

    def judge_tile(
        self, subject: Subject, game: Game, city: City, position: Position, tile: Tile
    ) -> int:
        return sum(
            bit
            for bit, req in self._about[subject]
            if game.meets(req, city=city, tile=position, as_if=tile)
        )

    def _terms(self, questions: Mapping[str, Question]) -> Iterator[Term]:
        for type, question in questions.items():
            for effect in self.ruleset.effects_of(type):
                yield from self._terms_of(effect, question)

    def _terms_of(self, effect: Effect, question: Question) -> Iterator[Term]:
        subjects = {self._subject(req) for req in effect.reqs}
        if (not question.city and subjects & {"continent", "size", "building", "city"}) or (
            not question.tile and subjects & {"tile", "surroundings"}
        ):
            return
        bits = self._bits_of(effect.reqs)
        fixed = [req for req in effect.reqs if self._subject(req) == "question"]
        item = tuple(req for req in effect.reqs if self._subject(req) == "item")
        outputs = dict(enumerate(Outputs._fields)) if question.output else {_NO_OUTPUT: ""}
        for specialist in self.ruleset.specialists if effect.type == "Specialist_Output" else [""]:
            slot = f"{effect.type} {specialist}".strip()
            for number, output in outputs.items():
                asked = {"OutputType": output, "Specialist": specialist}
                if all((asked[req.kind] == req.name) == req.present for req in fixed):
                    yield Term(bits, slot, number, effect.value, effect.multiplier, item)

    def _bits_of(self, reqs: Iterable[Requirement]) -> int:
        judged = {req: None for req in reqs if self._subject(req) not in ("question", "item")}
        return sum(self._bits.setdefault(req, 1 << len(self._bits)) for req in judged)

    def _subject(self, req: Requirement) -> Subject:
        if req.kind in ("OutputType", "Specialist"):
            return "question"
        if req.kind in _PLACE_KINDS and req.range in ("Tile", "Local", "Adjacent", "CAdjacent"):
            plain = req.kind in _GROUND_KINDS or req.name.lower() == "center"
            return "tile" if plain and req.range in ("Tile", "Local") else "surroundings"
        if req.range == "Local":
            return "item"
        if (req.kind, req.range) == ("MinSize", "City"):
            return "size"
        if req.kind != "Building":
            return "nation" if req.range in _WIDE_RANGES else "city"
        # Something in one city can make a building obsolete there, or a wonder.
        building = self.ruleset.buildings.get(req.name)
        if building and any(cause.range not in _WIDE_RANGES for cause in building.obsolete_by):
            return "city"
        return _BUILDING_SUBJECTS.get(req.range, "city")

    def _buildings_behind(self, judged: tuple[int, tuple[Requirement]]) -> Iterable[str]:
        """The buildings on which a requirement that is judged city by city may depend."""
        (req,) = judged[1]
        if req.kind == "Building" and (building := self.ruleset.buildings.get(req.name)):
            return [req.name, *(cause.name for cause in building.obsolete_by)]
        return self.ruleset.buildings if req.kind in ("BuildingFlag", "MinCulture") else ()

    def _required_extras(self) -> Iterator[str]:
        """The extras, such as a river, on which it may depend what a city can produce."""
        ruleset = self.ruleset
        reqs = [kind.reqs for kind in ruleset.buildings.values()]
        reqs += [kind.reqs for kind in ruleset.unit_types.values()]
        named = {req.name for each in reqs for req in each if req.kind in _GROUND_KINDS}
        for name, extra in ruleset.extras.items():
            road_flags = extra.road.flags if extra.road else ()
            if not named.isdisjoint([name, *extra.flags, *road_flags]):
                yield name

    def _far_reaching(self) -> Iterator[str]:
        """The buildings that can change the figures of a city other than their own."""
        yield from (
            req.name for req in self._bits if req.kind == "Building" and req.range != "City"
        )
        for effect in self.ruleset.effects_of("Gov_Center"):
            yield from (req.name for req in effect.reqs if req.kind == "Building")
        yield from (b.name for b in self.ruleset.buildings.values() if b.genus == "SmallWonder")


class NationEffects:
    """The terms that one nation's government, techs and wonders leave open, scaled by policies."""

    def __init__(self, index: EffectIndex, bits: int, policies: tuple[int, ...]) -> None:
        self.ruleset = index.ruleset
        self.key = (index.ruleset, bits, policies)
        scale = {
            policy.name: (setting + policy.offset) * policy.factor
            for policy, setting in zip(index.ruleset.multipliers.values(), policies, strict=True)
        }

        def narrowed(terms: list[Term]) -> list[Term]:
            return [
                term._replace(
                    bits=term.bits & ~bits,
                    value=int(term.value * scale.get(term.multiplier or "", 100) / 100),
                )
                for term in terms
                if not term.bits & index.nation_mask & ~bits
            ]

        self.city_terms = tuple(narrowed(index.city_terms))
        self.tile_terms = tuple(narrowed(index.tile_terms))
        self._city_mask = _union(self.city_terms)
        self.tile_mask = _union(self.tile_terms)
        self._tile_bits = index.tile_mask
        self.verdicts: dict[Hashable, int] = {}
        self._city_sums: dict[int, Sums] = {}
        self._touched: dict[int, set[int]] = {}

    def tell_apart(self, one: int, other: int) -> bool:
        """Whether any effect, on the city or on some tile, can differ between two sets of bits."""
        changed, either = one ^ other, one | other | self._tile_bits
        if changed not in self._touched:
            terms = (*self.city_terms, *self.tile_terms)
            self._touched[changed] = {term.bits for term in terms if term.bits & changed}
        return any(bits & either == bits for bits in self._touched[changed])

    def city_sums(self, bits: int) -> Sums:
        bits &= self._city_mask
        if bits not in self._city_sums:
            if len(self._city_sums) > 4096:
                self._city_sums.clear()
            self._city_sums[bits] = Sums(self.city_terms, bits)
        return self._city_sums[bits]


def _judge(reqs: Judged, game: Game, city: City | None) -> int:
    return sum([bit for bit, req in reqs if game.meets(req, city=city)]) if reqs else 0


def _union(terms: Iterable[Term]) -> int:
    mask = 0
    for term in terms:
        mask |= term.bits
    return mask


effect_index = lru_cache(maxsize=16)(EffectIndex)
nation_effects = lru_cache(maxsize=256)(NationEffects)
