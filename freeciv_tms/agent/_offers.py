"""The treaties that rivals offer, which only a live client is told of."""

from collections.abc import Iterator

from freeciv_tms.advisor import Observer
from freeciv_tms.client import Client
from freeciv_tms.engine import Fact
from freeciv_tms.facts import Offers, Player
from freeciv_tms.game import Game


def offers_to(client: Client) -> Observer:
    def offers(game: Game) -> Iterator[Fact]:
        for number, clauses in client.offers.items():
            demands = sum(clause.startswith("give ") for clause in clauses)
            pacts = [clause for clause in clauses if not clause.startswith(("give ", "receive "))]
            yield Offers(Player(game.rivals[number].name), pacts[0] if pacts else "gifts", demands)

    return offers
