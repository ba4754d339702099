"""The prices that put every plan on one scale: points a turn.

What lasts is priced by the turn. What is paid or gained once is spread over the horizon.
"""

from freeciv_tms.engine import ANY, Rule, computed, count, total, when
from freeciv_tms.facts import CityAt, GoldReserve, GoldWorth, Price, Treasury
from freeciv_tms.rules._basics.pack import pack

HORIZON = pack.setting("horizon", 30, 5, 200, "For how many turns a lasting gain is counted.")
pack.setting("patience", 2.0, 1, 100, "A plan that takes this many turns is worth half as much.")
pack.setting("inertia", 0.6, 0, 10, "The share by which a plan must beat one that is under way.")
GRAVE_WEIGHT = pack.setting(
    "grave_weight", 9, 1, 10, "A need of this weight may cost shields and double prices."
)
pack.setting("last_turns", 5, 0, 50, "With no more turns left than this, bulbs are worth nothing.")
pack.setting("usual_luxury", 20, 0, 60, "The rate of luxury at which buildings are valued.")
pack.setting("sizes_ahead", 1, 0, 4, "Buildings are valued for a city this many sizes larger.")
pack.setting(
    "sizes_soon", 2, 0, 20, "Cities should have room for this many sizes; by rapture, twice."
)
pack.setting(
    "room_price", 16.0, 0, 1000, "The points a turn of each size that a city could soon reach."
)

CITIZEN = pack.setting("citizen_price", 400.0, 0, 5000, "The points that a citizen is worth, once.")
SHIELD = pack.setting("shield_price", 6.0, 0, 100, "The points that a shield is worth.")
GOLD = pack.setting("gold_price", 3.0, 0, 100, "The points that a piece of gold is worth.")
SCIENCE = pack.setting("science_price", 4.2, 0, 100, "The points that a bulb is worth.")
FOOD = pack.setting(
    "food_price", 6.0, 0, 100, "The points of a food, where no city's own is known."
)
pack.setting("dearest_food", 25.0, 1, 1000, "The most points that a food is worth to any city.")
LUXURY = pack.setting("luxury_price", 3.0, 0, 100, "The points of a luxury that keeps order.")
SCORE = pack.setting(
    "score_price", 300.0, 0, 5000, "The points, once, of one point of the server's score."
)
CITY = pack.setting("expansion_price", 110.0, 0, 1000, "The points a turn of a new city.")
WORKER = pack.setting("work_price", 100.0, 0, 1000, "The points a turn of a worker that has jobs.")
SOLDIER = pack.setting("defence_price", 55.0, 0, 1000, "The points a turn of a wanted defender.")
SCOUT = pack.setting("exploration_price", 60.0, 0, 1000, "The points a turn of a wanted scout.")
SHIP = pack.setting("spaceship_price", 2000.0, 0, 10000, "The points a turn of a spaceship's part.")
PROGRESS = pack.setting(
    "progress_price", 0.3, 0, 10, "The points a turn of one progress, a gain with no other measure."
)
STOCK = pack.setting("stock_price", 2.0, 0, 100, "The points lost with a shield in a change.")
COINAGE = pack.setting("coinage_price", 0.05, 0, 100, "The points of a gold minted from a shield.")
pack.setting("other_price", 2.0, 0, 1000, "The points of a resource for which no rule has a Price.")
pack.setting(
    "unasked_share", 0.1, 0, 1, "The share of its price that defence, calm or room has unneeded."
)
pack.setting("unstated_worth", 500.0, 0, 10000, "The points of a plan with no need or benefit.")

RESERVE = pack.setting(
    "gold_reserve", 10, 0, 1000, "The gold that is kept in hand, besides 2 for each city."
)
PURCHASE_SHARE = pack.setting(
    "purchase_share", 0.7, 0, 1, "No purchase is made below this share of a better one's yield."
)
IDLE_GOLD = pack.setting(
    "idle_gold", 15, 1, 1000, "Beyond this much gold for each city, gold loses its worth."
)


@pack.rule
def output_prices() -> Rule:
    """A city's outputs have the prices that the settings give."""
    return when().then(
        Price("food", FOOD),
        Price("growth", FOOD),
        Price("land", FOOD / 3),
        Price("shield", SHIELD),
        Price("empire", SHIELD),
        Price("gold", GOLD),
        Price("treasury", GOLD),
        Price("science", SCIENCE),
        Price("luxury", LUXURY),
        Price("trade", 0),  # It is counted as the gold, luxury and science that it becomes.
    )


@pack.rule
def other_prices() -> Rule:
    """Citizens, units' services and the server's score have the prices that the settings give."""
    return when().then(
        Price("citizens", CITIZEN / HORIZON),
        Price("room", CITIZEN / HORIZON),
        Price("score", SCORE / HORIZON),
        Price("expansion", CITY),
        Price("work", WORKER),
        Price("defence", SOLDIER),
        Price("exploration", SCOUT),
        Price("spaceship", SHIP),
        Price("progress", PROGRESS),
        Price("stock", STOCK),
        Price("coinage", COINAGE),
    )


@computed
def scarcity(gold: int, plenty: int) -> float:
    """From 1 down to nothing, as the treasury grows past plenty."""
    return round(min(1, plenty / max(gold, 1)) ** 2, 2)


@computed
def dearer(one: float, other: float) -> float:
    return max(one, other)


@pack.rule
def price_of_spending(gold: int, points: float) -> Rule:
    """The treasury holds {gold} gold. It is missed less as it lies idle, more if it has a use."""
    cities = count(CityAt(ANY, ANY))
    usual = GOLD * scarcity(gold, IDLE_GOLD * (cities + 3))
    return when(Treasury(gold)).then(
        Price("price", dearer(usual, PURCHASE_SHARE * total(points, GoldWorth(points))) / HORIZON),
        GoldReserve(RESERVE + 2 * cities),
    )
