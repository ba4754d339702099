"""The empire workload on clingo, which grounds the program again at every step."""

import clingo

from benchmarks.engine.empire import Recomputing

PROGRAM = """
output(C,T,F,S) :- worked(C,T), tile(C,T,R), terrain(R,F,S).
food(C,N) :- citysize(C,_), N = #sum { F,T : output(C,T,F,_) }.
shields(C,N) :- citysize(C,_), N = #sum { S,T : output(C,T,_,S) }.
need(C,food) :- food(C,F), citysize(C,N), F < 2*N.
need(C,shields) :- shields(C,S), citysize(C,N), S < N.
need(C,K) :- citygoal(C,G), wants(G,K).
plan(C,build(B)) :- need(C,K), effect(B,K,_), building(B,_,_,H), known(H), not has(C,B).
plan(C,improve(T,W)) :-
    worked(C,T), tile(C,T,R), improvement(R,W,K,_,_), need(C,K), not improved(C,T,W).
cost(C,build(B),P+10*U) :- plan(C,build(B)), building(B,P,U,_).
cost(C,improve(T,W),5*N) :- plan(C,improve(T,W)), tile(C,T,R), improvement(R,W,_,_,N).
benefit(C,build(B),K,A*N) :- plan(C,build(B)), effect(B,K,A), need(C,K), citysize(C,N).
time(C,build(B),(P+S)/(S+1)) :- plan(C,build(B)), building(B,P,_,_), shields(C,S).
#show plan/2. #show cost/3. #show benefit/4. #show time/3.
"""
NAMES = {"plan": "Plan", "cost": "PlanCost", "benefit": "PlanBenefit", "time": "PlanTime"}


def _parse(atom):
    words = atom.replace("(", ",").replace(")", "").split(",")
    name, city, action, *rest = [int(word) if word.isdigit() else word for word in words]
    width = 1 if action == "build" else 2
    return (NAMES[name], city, (action.title(), *rest[:width]), *rest[width:])


class Clingo(Recomputing):
    def solve(self, step):
        facts = [f"{name.lower()}({','.join(map(str, rest))})." for name, *rest in self.facts]
        control = clingo.Control()
        control.add(PROGRAM + "".join(facts))
        control.ground()
        with control.solve(yield_=True) as models:
            return set(str(next(iter(models))).split())

    def play(self, step):
        return [list(map(_parse, atoms)) for atoms in super().play(step)]
