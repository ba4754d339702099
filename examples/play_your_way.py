"""Play thirty turns on a private server, with a pack and a decision-maker of your own."""

from freeciv_tms.agent import PACKS, Agent, by_need
from freeciv_tms.client import connect, private_server
from freeciv_tms.engine import Pack, when
from freeciv_tms.facts import Build, CanBuild, CitySize, Plan

pack = Pack("barracks")


@pack.rule
def barracks_first(city, size):
    """{city} has reached size {size}, so it can spare the shields for Barracks."""
    wanted = when(CitySize(city, size), size >= 2, CanBuild(city, "Barracks"))
    return wanted.then(Plan(Build(city, "Barracks")))


def decide(proposals, kb):  # my plans, and the usual choice wherever I have none
    mine = {plan.city: plan for plan in proposals if plan.pack == "barracks"}
    return [*mine.values(), *by_need([plan for plan in proposals if plan.city not in mine], kb)]


with private_server(seed=7, rivals=1) as server, connect(server.port) as client:
    client.start()
    agent = Agent(client, packs=[*PACKS, pack], decider=decide)
    for decisions in agent.play(until=30):
        print(*decisions, sep="\n")
