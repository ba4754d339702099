"""Actions, facts and rules' sentences, with their values worded by type.

A field or variable that is annotated `Unit`, `Tile`, `Specialist` or `Resource` is worded as one,
whoever declared it. Only a placement of citizens has wording of its own, as it needs comparing
with the city as it stands.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import attrs

from freeciv_tms.cli._words.english import agreeing, capital, counted, listed, with_article
from freeciv_tms.cli._words.outcomes import RESOURCES
from freeciv_tms.cli._words.places import Places
from freeciv_tms.engine import ANY, Explanation, Fact, Not, sentence
from freeciv_tms.facts import Action, Arrange, Garrison, Reassign, Resource
from freeciv_tms.game import Game, NotFound, Position

_SPECIALISTS = {"elvis": "entertainer"}

# A sentence says "unit {unit}" for the sake of a bare id. A name that needs no such noun starts
# with this mark, by which the noun is found and dropped.
_NAME = "\ue000"
_NOUN = re.compile(rf"(?i)(?:\b(?:(?:our|the) )?(?:unit|tile|site|city) )?{_NAME}")
_IN_TEXT = re.compile(r"\b[Uu]nit (\d+)\b|\((\d+), (\d+)\)")
_TILE = re.compile(r"\bTile\b")
_UNFIT = AttributeError, LookupError, TypeError, ValueError


class _Worded:
    """A value that prints as its words. A template can still reach its parts."""

    def __init__(self, value: Any, words: str) -> None:
        self._value, self._words = value, words

    def __repr__(self) -> str:
        return self._words

    def __format__(self, spec: str) -> str:
        return self._words

    def __getattr__(self, name: str) -> Any:
        return getattr(self._value, name)

    def __getitem__(self, index: Any) -> Any:
        return self._value[index]


class _Unbound(dict[str, Any]):
    def __missing__(self, variable: str) -> _Worded:
        return _Worded(None, f"{_NAME}some {variable.replace('_', ' ')}")


class Words:
    """Says things about one game in a player's words."""

    def __init__(self, game: Game) -> None:
        self.game, self.places = game, Places(game)

    def action(self, action: Any, *, under: str | None = None) -> str:
        """An order, in lower case. It need not name the city `under` which it is listed."""
        city = getattr(action, "city", None)
        if changes := self._changes(action, "" if city == under else f" of {city}"):
            return changes
        if self.stays(action):
            return f"keep {self.places.unit(action.unit)}"
        words = self._said(action)
        if under is None or city != under or _is_about_a_unit(action):
            return words
        name = re.escape(under)
        return re.sub(rf" (?:in|for) {name}$|(?<=citizen) of {name}\b", "", words)

    def errand(self, actions: list[Any]) -> str:
        """One order for actions that differ only in their `unit`."""
        if len(actions) == 1:
            return self.action(actions[0])
        units = self.game.units
        kinds = Counter(units[each.unit].type if each.unit in units else "" for each in actions)
        named = listed(f"{number} {kind or 'others'}" for kind, number in kinds.most_common())
        return self._said(actions[0], unit=_Worded(actions[0].unit, _NAME + named))

    def stays(self, action: object) -> bool:
        """Whether it only has a unit guard the city that it is in."""
        unit = self.game.units.get(action.unit) if isinstance(action, Garrison) else None
        city = self.places.cities.get(getattr(action, "city", ""))
        return unit is not None and unit.position == city

    def tiles(self, action: Any) -> list[Position]:
        """The known tiles that an action would work or change or, failing those, give up."""
        if posts := self._posts_changed(action):
            named = [post for post in posts[1] if not isinstance(post, str)] or posts[0]
        else:
            fields = attrs.fields(type(action)) if attrs.has(type(action)) else ()
            named = [getattr(action, f.name) for f in fields if _TILE.search(str(f.type))][:1]
        return [tile for tile in named if tile in self.game.map.tiles]

    def fact(self, fact: Any) -> str:
        """A fact or a pattern, as a sentence."""
        if isinstance(fact, Not):
            return f"Ruled out: {self.fact(fact.fact)}"
        return self._said(fact)

    def reason(self, step: Explanation) -> str:
        """The sentence of the rule, constraint or assumption behind a step of a proof."""
        if step.rule and step.rule.sentence and _is_filled_in(step.rule.sentence, step.reason):
            try:
                values = _Unbound(self._worded(step.bindings, step.rule.types))
                return _tidy(step.rule.sentence.format_map(values), step.reason)
            except _UNFIT:
                pass  # The template asks of a value what only the engine's own wording can give.
        return self.text(step.reason, about=[each.fact for each in (step, *step.premises)])

    def text(self, message: str, *, about: Iterable[object] = ()) -> str:
        """A message that is only to be had as text, and may quote the terms that it is `about`."""
        quoted: dict[str, str] = {}
        for term in (each for whole in about for each in _terms_in(whole)):
            plain = sentence(term) if isinstance(term, Fact) else str(term)
            if plain in message and plain not in quoted:
                quoted[plain] = self.fact(term) if isinstance(term, Fact) else self.action(term)
        longest_first = sorted(quoted, key=len, reverse=True)

        def worded(match: re.Match[str]) -> str:
            if match[0] in quoted:
                return quoted[match[0]]
            if match[1]:
                return _NAME + self.places.unit(int(match[1]))
            return _NAME + self.places.tile((int(match[2]), int(match[3])))

        pattern = "|".join([*map(re.escape, longest_first), _IN_TEXT.pattern])
        return _tidy(re.sub(pattern, worded, message), message)

    def _said(self, term: Any, **instead: _Worded) -> str:
        if not attrs.has(type(term)):
            return sentence(term) if isinstance(term, Fact) else str(term)
        say = sentence if isinstance(term, Fact) else str
        fields = attrs.fields(type(term))
        values = {field.name: getattr(term, field.name) for field in fields}
        stand_in = object.__new__(type(term))  # No validator would take words for a value.
        for name, value in (
            self._worded(values, {f.name: f.type for f in fields}) | instead
        ).items():
            object.__setattr__(stand_in, name, value)
        try:
            return _tidy(say(stand_in), say(term))
        except _UNFIT:  # Its own `__str__` computes with its fields, or cannot do with `ANY`.
            return self.text(sentence(term)) if ANY in values.values() else self.text(say(term))

    def _worded(self, values: Mapping[str, Any], types: Mapping[str, object]) -> dict[str, Any]:
        cities = [v for v in values.values() if isinstance(v, str) and v in self.places.cities]
        own = values.get("city")
        city, alone = own if own in cities else next(iter(cities), None), len(set(cities)) == 1

        def words(value: Any, kinds: str) -> str | None:
            match value:
                case int() if re.search(r"\bUnit\b", kinds):
                    return _NAME + self.places.unit(value)
                case (int(x), int(y)) if _TILE.search(kinds):
                    return _NAME + self.places.tile((x, y), city, implied=alone)
                case str() if re.search(r"\bSpecialist\b", kinds):
                    return _SPECIALISTS.get(value)
                case str() if re.search(r"\bResource\b", kinds) or kinds == str(Resource):
                    return RESOURCES.get(value)
                case tuple() if any(parts := [words(each, kinds) for each in value]):
                    return listed(part or str(v) for part, v in zip(parts, value, strict=True))
                case Action():
                    return self.action(value)
                case Fact():
                    return self.fact(value).removesuffix(".")
            return None

        worded = dict(values)
        for name, value in values.items():
            if value is ANY:
                worded[name] = _Worded(
                    value, f"{_NAME}any {name.replace('_', ' ')}".removesuffix(" amount")
                )
            elif said := words(value, str(types.get(name) or name.title())):
                worded[name] = _Worded(value, said)
        return worded

    def _changes(self, action: Any, whose: str) -> str:
        """A placement of citizens as the moves that bring it about. Empty for any other action."""
        if (posts := self._posts_changed(action)) is None:
            return ""
        left, taken = posts
        if len(left) != len(taken):
            gone, new = (self._posts(action.city, each) or "nothing" for each in posts)
            return f"have the citizens{whose} give up {gone}, and take up {new}"
        return self._moves(action.city, whose, left, taken) or f"leave the citizens{whose} be"

    def _posts_changed(self, action: object) -> tuple[list[Any], list[Any]] | None:
        """The tiles and specialists that a placement gives up, and those that it takes up."""
        try:
            match action:
                case Reassign(str(), str() | (_, _) as old, str() | (_, _) as new):
                    return [old], [new]
                case Arrange(str(name), tuple(tiles), tuple(staff)):
                    city = self.game.city(name)
                    now = Counter([*sorted(city.worked), *Counter(city.specialists).elements()])
                    then = Counter([*tiles, *(kind for kind, n in staff for _ in range(n))])
                    return [*(now - then).elements()], [*(then - now).elements()]
        except (NotFound, *_UNFIT):  # It is a pattern, or the city is no longer ours.
            pass
        return None

    def _moves(self, city: str, whose: str, left: list[Any], taken: list[Any]) -> str:
        """Tiles come before specialists in both lists, so tile is paired with tile if it can be."""
        kinds: dict[tuple[bool, bool], list[tuple[Any, Any]]] = {}
        for old, new in zip(left, taken, strict=True):
            kinds.setdefault((isinstance(old, str), isinstance(new, str)), []).append((old, new))
        clauses = []
        for kind, pairs in kinds.items():
            old, new = (self._posts(city, posts) for posts in zip(*pairs, strict=True))
            some = "a citizen" if len(pairs) == 1 else f"{len(pairs)} citizens"
            clauses.append(
                {
                    (False, False): f"move {some}{whose} from {old} to {new}",
                    (False, True): f"take {some}{whose} off {old} to be {new}",
                    (True, False): f"put {old}{whose} to work on {new}",
                    (True, True): f"turn {old}{whose} into {new}",
                }[kind]
            )
            whose = ""
        return ", and ".join(clauses)

    def _posts(self, city: str, posts: Iterable[Any]) -> str:
        staff = Counter(post for post in posts if isinstance(post, str))
        tiles = [self.places.tile(p, city, implied=True) for p in posts if not isinstance(p, str)]
        return listed(filter(None, [*tiles, specialists(staff)]))


def specialists(numbers: Mapping[str, int]) -> str:
    """Such as "an entertainer and 2 scientists"."""
    named = ((_SPECIALISTS.get(kind, kind), n) for kind, n in numbers.items() if n)
    return listed(with_article(kind) if n == 1 else counted(n, kind) for kind, n in named)


def _is_filled_in(template: str, text: str) -> bool:
    return all(part in text for part in re.split(r"\{[^{}]*\}|[{}]", template))


def _is_about_a_unit(action: object) -> bool:
    """Such an action may end in the city where its unit is, which must stay."""
    return hasattr(action, "unit")


def _tidy(text: str, plain: str) -> str:
    """It starts with a capital if it starts with a name of ours and is a sentence."""
    words = _NOUN.sub("", text)
    is_sentence = plain[:1].isupper() or plain.endswith(".")
    return agreeing(capital(words) if is_sentence and _NOUN.match(text) else words)


def _terms_in(value: Any) -> Iterator[Fact | Action]:
    if issubclass(type(value), Fact | Action) and attrs.has(type(value)):
        yield value
        for part in attrs.astuple(value, recurse=False):
            yield from _terms_in(part)
