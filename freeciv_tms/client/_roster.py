"""The players of a game on a server, as a user names them."""

from freeciv_tms.client._delta import Packet
from freeciv_tms.client._errors import ServerError
from freeciv_tms.client._messages import plain
from freeciv_tms.client._state import State

RUN_BY_AI = 1  # among a player's flags


def find_player(state: State, which: int | str) -> Packet | None:
    """The player with this number or leader, or else of this nation or played by this user."""
    players, wanted = state.latest["player"].values(), str(which).casefold()
    nations = {nation["id"]: nation["name"] for nation in state.rules["nation"]}
    for names in (
        {player["id"]: str(player["id"]) for player in players},
        {player["id"]: player["name"] for player in players},
        {player["id"]: nations.get(player["nation"]) for player in players},
        state.holders(),
    ):
        for number, name in names.items():
            if name and name.casefold() == wanted:
                return state.latest["player"][number]
    return None


def only_human(state: State) -> Packet | None:
    """The one player whom a connected user holds or, with nobody connected, the AI does not."""
    living = [player for player in state.latest["player"].values() if player["alive"]]
    held = [player for player in living if player["id"] in state.holders()]
    humans = held or [player for player in living if not player["flag_bits"] & RUN_BY_AI]
    return humans[0] if len(humans) == 1 else None


def roster(state: State) -> str:
    """The living players, for a message."""
    players = state.latest["player"].values()
    return plain(", ".join(f"{p['id']} ({p['name']})" for p in players if p["alive"]))


def no_such_player(state: State, which: int | str) -> ServerError:
    return ServerError(f"the game has no player {which!r}; choose from {roster(state)}")
