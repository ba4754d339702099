"""Recursive and aggregate Datalog queries over the live beliefs, which follow a change at once."""

from freeciv_tms import Advisor, load_game
from freeciv_tms.bridges import Datalog
from freeciv_tms.facts import Knows

kb = Advisor(load_game()).kb
datalog = Datalog(kb)
datalog.load("""
    needs(Item, Tech) <= Requires(Item, Tech)
    needs(Item, Tech) <= Requires(Item, Between) & needs(Between, Tech)
    lacks(Item, Tech) <= needs(Item, Tech) & ~Knows(Tech)
    (techs_away[Item] == len_(Tech)) <= lacks(Item, Tech)
""")

lacking = [answer["Tech"] for answer in datalog.ask("lacks('Factory', Tech)")]
print(f"A Factory still needs {', '.join(lacking)}.")
print("Now:", datalog.ask("techs_away['Factory'] == N"))
with kb.assuming(Knows(lacking[0])):
    print(f"With {lacking[0]}:", datalog.ask("techs_away['Factory'] == N"))
