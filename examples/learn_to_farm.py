"""Let the learner place one city's citizens on a real server, and keep what it has learnt."""

from pathlib import Path

from freeciv_tms import Advisor, rules
from freeciv_tms.client import Arrange, FoundCity, Produce, connect, private_server
from freeciv_tms.learning import CaseLibrary, Learner

CASES = Path("cases.json")
learner = Learner(CaseLibrary.load(CASES) if CASES.exists() else None)

with private_server(seed=3, settings={"size": 1}) as server, connect(server.port) as client:
    client.start()
    client.give(FoundCity(min(client.game.units)))
    [city] = client.game.cities
    client.give(Produce(city, "Coinage"))
    advisor = Advisor(client.game, [rules.workers], forecasts=())
    while client.game.turn < 40:
        advisor.update(client.game)
        for proposal in advisor.decide(learner):
            move = proposal.action
            print(f"Turn {client.game.turn}: {move}. {proposal.reason}")
            posts = (client.game.cities[city].worked | {move.new}) - {move.old}
            client.give(Arrange(city, [post for post in posts if isinstance(post, tuple)]))
        client.end_turn()
    learner.end_game(client.game.cities[city].size)

learner.library.save(CASES)
print(learner.library)
