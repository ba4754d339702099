"""The diplomatic history of one game, read from a series of its saves.

It keeps apart what each player saw at the time, which a prediction may use, and what only the
whole series tells: who declared which war, and every player's true strength.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

import attrs

from freeciv_tms._errors import Error
from freeciv_tms._storage import StrPath
from freeciv_tms.game import Player, load_games
from freeciv_tms.learning._opponents.sightings import TREATIES, Entanglements, Sighting, sightings
from freeciv_tms.learning._opponents.signs import Evidence

HORIZON = 10  # turns within which a declaration is to be foreseen
SAVE = re.compile(r".+\.sav(\.(gz|bz2|xz|zst))?", re.IGNORECASE)
IDLE = -1  # an AI's war countdown. It counts down to 0, and a declaration sets it below IDLE.

Pair = tuple[int, int]  # a watcher and its rival


class OpponentError(Error, ValueError):
    """Games or a file cannot give an opponent model."""


class Outbreak(NamedTuple):
    """A war, first seen in `turn`. If it was declared, `first` declared it on `second`."""

    turn: int
    cause: Literal["declared", "first contact", "cease-fire lapsed", "unknown"]
    first: int
    second: int


@attrs.frozen(kw_only=True, repr=False)
class Chronicle:
    """One game's sightings by (watcher, rival), its wars, and each player's hidden figures.

    `strengths` holds each player's true (cities, units) by turn; `aggression` is an AI's trait.
    """

    turns: Sequence[int]
    sightings: Mapping[Pair, Sequence[Sighting]]
    outbreaks: Sequence[Outbreak]
    strengths: Mapping[int, Mapping[int, tuple[int, int]]]
    aggression: Mapping[int, int]

    def __repr__(self) -> str:
        declared = sum(war.cause == "declared" for war in self.outbreaks)
        return f"<Chronicle of turns {self.turns[0]} to {self.turns[-1]}: {declared} wars declared>"

    @classmethod
    def read(cls, saves: StrPath | Iterable[StrPath]) -> Self:
        """Read one game's saves, given in any order or as their folder. Every turn's is best."""
        series = _in_order([_Moment.read(path) for path in _paths(saves)])
        seen: dict[Pair, list[Sighting]] = {}
        for moment in series:
            for pair, sighting in moment.sightings.items():
                seen.setdefault(pair, []).append(sighting)
        players = {n: player for moment in series for n, player in moment.players.items()}
        return cls(
            turns=[moment.turn for moment in series],
            sightings=seen,
            outbreaks=[war for pair in pairwise(series) for war in _outbreaks(*pair)],
            strengths={
                n: {m.turn: m.strengths[n] for m in series if n in m.strengths} for n in players
            },
            aggression={
                n: player.traits["Aggressive"]
                for n, player in players.items()
                if "Aggressive" in player.traits
            },
        )

    def outcomes(self, watcher: int, rival: int) -> dict[int, bool]:
        """For each turn spent under a treaty: did the rival declare war within ten turns?

        Left out are the turns whose next ten the saves do not cover, whatever happened in them,
        and those before a war of unknown cause.
        """
        covered = {
            turn
            for turn, following in pairwise(self.turns)
            if following <= turn + HORIZON <= self.turns[-1]
        }
        wars = [war for war in self.outbreaks if {war.first, war.second} == {watcher, rival}]
        outcomes = {}
        for turn, relation, *_ in self.sightings[watcher, rival]:
            ahead = [war for war in wars if turn < war.turn <= turn + HORIZON]
            if relation in TREATIES and turn in covered:
                declared = any(war.cause == "declared" and war.first == rival for war in ahead)
                if all(war.cause != "unknown" for war in ahead):
                    outcomes[turn] = declared
        return outcomes

    @cached_property
    def _evidence(self) -> dict[Pair, list[Evidence]]:
        """What each watcher knew of each rival, turn by turn."""
        known: dict[Pair, list[Evidence]] = {}
        for pair, seen in self.sightings.items():
            evidence = None
            known[pair] = [evidence := Evidence.of(sighting, evidence) for sighting in seen]
        return known

    def to_json(self) -> dict[str, Any]:
        """The chronicle as JSON data, for `from_json`."""
        return {
            "turns": self.turns,
            "sightings": [[*pair, seen] for pair, seen in self.sightings.items()],
            "outbreaks": self.outbreaks,
            "strengths": [[n, list(by_turn.items())] for n, by_turn in self.strengths.items()],
            "aggression": list(self.aggression.items()),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """The chronicle that `to_json` described."""
        try:
            return cls(
                turns=list(data["turns"]),
                sightings={(a, b): list(map(_sighting, seen)) for a, b, seen in data["sightings"]},
                outbreaks=[Outbreak(*war) for war in data["outbreaks"]],
                strengths={
                    n: {turn: (cities, units) for turn, (cities, units) in by_turn}
                    for n, by_turn in data["strengths"]
                },
                aggression=dict(data["aggression"]),
            )
        except (KeyError, TypeError, ValueError) as error:
            raise OpponentError(f"this is not a game's chronicle: {error!r}") from error


def _sighting(row: Sequence[Any]) -> Sighting:
    return Sighting._make([*row[:-1], row[-1] and Entanglements(*row[-1])])


@attrs.frozen
class _Moment:
    """The little that is kept of one save."""

    path: Path
    turn: int
    players: Mapping[int, Player]
    strengths: Mapping[int, tuple[int, int]]
    sightings: Mapping[Pair, Sighting]

    @classmethod
    def read(cls, path: Path) -> Self:
        games = load_games(path)
        views = {n: g for n, g in games.items() if g.player.is_alive and not g.player.barbarian}
        return cls(
            path,
            next(iter(games.values())).turn,
            {n: game.player for n, game in views.items()},
            {n: (len(game.cities), len(game.units)) for n, game in views.items()},
            {
                (n, rival): sighting
                for n, game in views.items()
                for rival, sighting in sightings(game).items()
                if rival in views
            },
        )


def _paths(saves: StrPath | Iterable[StrPath]) -> list[Path]:
    if isinstance(saves, Iterable) and not isinstance(saves, str):
        paths, name = list(map(Path, saves)), "the list of saves"
    elif Path(saves).is_dir():
        paths = sorted(path for path in Path(saves).glob("[!.]*") if SAVE.fullmatch(path.name))
        name = str(saves)
    else:
        raise OpponentError(f"{saves}: is not a folder of saves")
    if len(paths) < 2:
        raise OpponentError(f"{name}: a series needs at least two saves, and it has {len(paths)}")
    return paths


def _in_order(moments: Iterable[_Moment]) -> list[_Moment]:
    series = sorted(moments, key=lambda moment: moment.turn)
    for before, after in pairwise(series):
        both = before.players.keys() & after.players.keys()
        # Most, not all: a civil war can give a dead player's number to a new nation.
        if 2 * sum(before.players[n].nation == after.players[n].nation for n in both) <= len(both):
            raise OpponentError(f"{before.path} and {after.path} are saves of different games")
    return list({moment.turn: moment for moment in series}.values())


def _outbreaks(before: _Moment, after: _Moment) -> Iterator[Outbreak]:
    for pair in combinations(sorted(after.players.keys() & before.players.keys()), 2):
        was, now = before.sightings.get(pair), after.sightings.get(pair)
        if now and now.relation == "War":
            if was is None:
                yield Outbreak(after.turn, "first contact", *pair)
            elif was.relation in TREATIES:
                yield _broken_treaty(before, after, pair)


def _broken_treaty(before: _Moment, after: _Moment, pair: Pair) -> Outbreak:
    """A save does not say who declared a war, but each AI's own countdown gives it away."""
    sides = [pair, (pair[1], pair[0])]

    def countdown(moment: _Moment, side: Pair) -> int:
        return moment.players[side[0]].war_countdowns.get(side[1], IDLE)

    declarers = [s for s in sides if countdown(after, s) < min(IDLE, countdown(before, s))]
    if not declarers and before.sightings[pair].lapses_by(after.turn):
        return Outbreak(after.turn, "cease-fire lapsed", *pair)
    declarers = (
        declarers
        # When saves are some turns apart, the mark of a declaration may have worn off.
        or [s for s in sides if IDLE < countdown(before, s) < after.turn - before.turn]
        or [s for s in sides if after.players[s[0]].ai_level is None]
    )
    if len(declarers) != 1:
        return Outbreak(after.turn, "unknown", *pair)
    return Outbreak(after.turn, "declared", *declarers[0])
