"""A turn of the work that units have begun on tiles."""

from collections import defaultdict

import attrs

from freeciv_tms.economy._events import Event
from freeciv_tms.game import Game, Position, Unit, Work

_WORK = ("irrigate", "mine", "road", "base", "clean", "cultivate", "plant", "transform")


def worked_on(game: Game) -> tuple[Game, list[Event]]:
    """The game with every job a turn further on. Units at the same job on a tile share it."""
    jobs: dict[tuple[Position, str, str | None], list[Unit]] = defaultdict(list)
    for unit in game.units.values():
        if unit.activity in _WORK:
            jobs[unit.position, unit.activity, unit.activity_target].append(unit)
    units, events = dict(game.units), []
    for (position, activity, extra), workers in jobs.items():
        legal = game.works(position, unit=workers[0])
        work = next((w for w in legal if w.activity == activity and extra in (w.extra, None)), None)
        if work is None:
            continue
        progress = {unit.id: unit.activity_progress + _rate(game, unit) for unit in workers}
        done = sum(progress.values()) >= 10 * work.effort
        for unit in workers:
            units[unit.id] = (
                attrs.evolve(unit, activity="idle", activity_target=None, activity_progress=0)
                if done
                else attrs.evolve(unit, activity_progress=progress[unit.id])
            )
        if done:
            game = game.with_tiles({position: work.result})
            events.append(_finished(game, position, work))
    return (attrs.evolve(game, units=units) if jobs else game), events


def _rate(game: Game, unit: Unit) -> int:
    return Work._rate(game.ruleset.unit_types[unit.type], unit.veteran)


def _finished(game: Game, position: Position, work: Work) -> Event:
    subject = work.extra or work.result.terrain
    deed = "clean up" if work.activity == "clean" else "finish"
    near = min(
        game.cities.values(),
        key=lambda city: (
            position not in city.worked,
            game.map.grid.distance(city.position, position),
        ),
        default=None,
    )
    place = f" near {near.name}" if near else ""
    text = f"Workers {deed} {subject}{place}."
    return Event(game.turn, near.id if near else None, "tile work", text, subject)
