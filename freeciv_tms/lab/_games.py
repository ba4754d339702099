"""A whole game on a private server, as the paired experiments play it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager

from freeciv_tms.agent import Agent
from freeciv_tms.client import Client, Server, connect
from freeciv_tms.game import Game

Seat = Callable[[Client], Agent] | None
"""Makes the agent that plays our nation. With None, Freeciv's hard AI plays it."""


def sittings(
    hosting: AbstractContextManager[Server], seat: Seat, turns: int, player: int | None = None
) -> Iterator[tuple[Server, Client]]:
    """Both ends, after our orders in each of so many turns and, if it ends sooner, as it ended."""
    with hosting as server, connect(server.port) as client:
        if seat is None:
            server.hand_over(client.user, "hard")
        client.start(player=player)
        last = client.game.turn + turns - 1
        for _ in seat(client).play(last) if seat else client.turns(last):
            turn = client.game.turn
            yield server, client
        if turn < last:
            yield server, client


def positions(
    hosting: AbstractContextManager[Server], seat: Seat, turns: int, player: int | None = None
) -> Iterator[Game]:
    """Our game at each of the `sittings`."""
    return (client.game for _, client in sittings(hosting, seat, turns, player))


def final(games: Iterable[Game]) -> Game:
    return deque(games, maxlen=1)[0]


def citizens(game: Game) -> int:
    return sum(city.size for city in game.cities.values())


def standing(game: Game) -> dict[str, int]:
    techs = len(game.player.techs) + game.player.future_techs
    return {"citizens": citizens(game), "score": game.player.score, "techs": techs}
