"""An agent's loop: follow a game from save to save, and say only what is new.

python examples/agent_loop.py turn1.sav turn2.sav ...
"""

import sys

from freeciv_tms import Advisor, load_game

saves = sys.argv[1:] or [None]  # None stands for the sample game
advisor = Advisor(load_game(saves[0]))
known = set()
for save in saves:
    advisor.update(load_game(save, advisor.game.player.number))
    chosen = advisor.decide()
    print(f"Turn {advisor.game.turn}")
    for plan in chosen:
        if plan.action not in known:
            print(f"  {plan.action}. {plan.reason}")
    known = {plan.action for plan in chosen}
