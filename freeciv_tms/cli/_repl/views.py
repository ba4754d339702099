"""REPL commands that show the game: cities, the map, city sites, government and rivals."""

from freeciv_tms.advisor import GovernmentObserver
from freeciv_tms.cli._repl.commands import Topic
from freeciv_tms.cli._repl.session import ReplError, Session
from freeciv_tms.cli._shared.chart import colour_of, window
from freeciv_tms.cli._shared.screen import Cell, Styled
from freeciv_tms.engine import ANY, Fact, KnowledgeBase
from freeciv_tms.facts import (
    BestRates,
    BestRegime,
    CeaseFireEnds,
    Exposed,
    FutureRegime,
    PresentRegime,
    Regime,
    RegimeSurplus,
    RegimeWant,
    Relation,
    Threat,
    WarRisk,
    WarSigns,
)
from freeciv_tms.game import Game, Position
from freeciv_tms.terrain import QualitativeMap, Sites

topic = Topic("The game")

_SITES = 9
_LANDMARKS = "@ our city, # a rival's, 1-9 city sites. The axes give native coordinates."
_REGIONS = {"ocean": ("~", "#4f86bd"), "plain": (".", "#b9c06a"), "wall": ("^", "#8b8178")}


@topic.command("cities")
def cities(session: Session, text: str) -> None:
    """List the cities with their surplus."""
    rows: list[list[Cell]] = [
        [
            [(session.advisor.city(model.city.id), "red" * model.report.disorder)],
            model.city.size,
            *model.report.surplus,
            "disorder" if model.report.disorder else getattr(model.city.production, "name", ""),
        ]
        for model in session.advisor.economy
    ]
    session.screen.say(session.headline(), style="bold")
    headings = ["City", "Size", "Food", "Shld", "Trade", "Gold", "Lux", "Sci", "Building"]
    session.screen.table(headings, rows)


@topic.command("map", "[CITY]")
def map_(session: Session, text: str) -> None:
    """Draw the known world, around a city if it is wide."""
    game = session.advisor.game
    marks = {
        position: (tile.terrain[0].lower(), colour_of(game.ruleset.terrains[tile.terrain]))
        for position, tile in game.map.tiles.items()
    }
    for position, tile in game.map.tiles.items():
        if game.ruleset.terrains[tile.terrain].oceanic:
            marks[position] = "~", marks[position][1]
    _draw(session, marks, text)
    session.screen.note(f"A letter is a terrain's initial. {_LANDMARKS}")


@topic.command("regions", "[CITY]")
def regions(session: Session, text: str) -> None:
    """Draw seas, plains, slow ground, choke points and frontier."""
    world = QualitativeMap(session.advisor.game)
    marks = {position: _REGIONS[ground.kind] for position, ground in world.ground.items()}
    marks |= dict.fromkeys(world.frontier, ("?", "#dddddd"))
    marks |= dict.fromkeys(world.choke_points, ("x", "#e8a13c"))
    _draw(session, marks, text)
    session.screen.note(
        f"~ ocean, . open land, ^ slow ground, ? frontier, x choke point.\n{_LANDMARKS}"
    )


@topic.command("sites")
def sites(session: Session, text: str) -> None:
    """List the best places for new cities."""
    game = session.advisor.game
    world, places = QualitativeMap(game), session.words.places
    rows: list[list[Cell]] = []
    for number, site in enumerate(Sites(world).best(_SITES), 1):
        tile = game.map.tiles[site.position]
        ground = ", ".join([tile.terrain, *sorted(tile.extras)])
        rows.append([number, places.whereabouts(site.position), round(site.score), ground])
    if rows:
        session.screen.table(["Site", "Where", "Rating", "Ground"], rows)
    else:
        session.screen.say("No free site is known near our cities.")


@topic.command("government")
def government(session: Session, text: str) -> None:
    """Compare governments and rates."""
    kb = session.advisor.kb
    if not kb.query(PresentRegime):  # A playing agent does without the search.
        kb = KnowledgeBase()
        kb.tell(*GovernmentObserver()(session.advisor.game))
    found: list[tuple[str, Regime]] = [
        *(("now", fact.regime) for fact in kb.query(PresentRegime)),
        *(("best rates", fact.regime) for fact in kb.query(BestRates)),
        *(("best", fact.regime) for fact in kb.query(BestRegime)),
        *((f"with {fact.tech}", fact.regime) for fact in kb.query(FutureRegime)),
    ]
    if not found:
        raise ReplError("there is no city to govern")

    def row(label: str, regime: Regime) -> list[Cell]:
        net = kb.query(RegimeSurplus(regime, ANY, ANY, ANY, ANY))[0]
        want = kb.query(RegimeWant(regime, ANY, ANY))[0].want
        rates = f"{regime.tax}/{regime.luxury}/{regime.science}"
        return [label, regime.government, rates, net.food, net.shields, net.gold, net.bulbs, want]

    session.screen.table(
        ["", "Government", "Tax/Lux/Sci", "Food", "Shld", "Gold", "Sci", "Rating"],
        [row(*each) for each in found],
    )
    session.screen.note("The rating weighs all output by your goals, and allows for anarchy.")


@topic.command("threats")
def threats(session: Session, text: str) -> None:
    """List what is known of each rival's intentions."""
    kb, found = session.advisor.kb, list[Fact]()
    for relation in kb.query(Relation):
        if relation.state != "Never met":
            kinds = WarRisk, WarSigns, CeaseFireEnds, Threat
            patterns = [kind(relation.player, ANY) for kind in kinds]
            found += [relation, *(f for p in patterns for f in kb.query(p))]
            found += kb.query(Exposed(ANY, relation.player))
    session.number((fact,) for fact in found)
    for number, fact in enumerate(found, 1):
        heading = isinstance(fact, Relation)
        words = "  " * (not heading) + session.words.fact(fact)
        session.screen.paint([(f"{number:>3} ", ""), (words, "bold" * heading)])
    if not found:
        session.screen.say("We have met nobody.")


def _draw(session: Session, marks: dict[Position, tuple[str, str]], around: str) -> None:
    """Two columns a tile. On isometric and hexagonal maps, odd rows lie half a tile east."""
    game = session.advisor.game
    if not marks:
        raise ReplError("no tile is known yet")
    cells = {place: (f"{mark} ", f"black on {colour}") for place, (mark, colour) in marks.items()}
    cells |= _landmarks(game)
    columns, rows = window(game, cells)
    home = game.city(around) if around else next(iter(game.cities.values()), None)
    fitting = max((session.screen.width - 6) // 2, 1)
    if len(columns) > fitting:
        middle = columns.index(home.position[0]) if home else len(columns) // 2
        start = min(max(middle - fitting // 2, 0), len(columns) - fitting)
        columns = columns[start : start + fitting]
    session.screen.note("    " + "".join(f"{x:<10}" for x in columns[::5]).rstrip())
    staggered = game.map.grid.iso or game.map.grid.hex
    for y in rows:
        margin = f"{y:>3} " + " " * (staggered and y % 2)
        session.screen.paint([(margin, "dim"), *(cells.get((x, y), ("  ", "")) for x in columns)])


def _landmarks(game: Game) -> dict[Position, Styled]:
    best = Sites(QualitativeMap(game)).best(_SITES)
    return {
        **{site.position: (f"{n} ", "bold black on #ffe66d") for n, site in enumerate(best, 1)},
        **{city.position: ("# ", "bold white on #b3372f") for city in game.foreign_cities.values()},
        **{city.position: ("@ ", "bold white on #1b1b1b") for city in game.cities.values()},
    }
