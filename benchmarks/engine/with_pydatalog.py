"""The empire workload on pyDatalog: facts are asserted and retracted, and outputs asked again."""

from pyDatalog import pyDatalog

from benchmarks.engine.empire import Recomputing

PROGRAM = """
output(C,T,F,S) <= worked(C,T) & tile(C,T,R) & terrain(R,F,S)
(food[C] == sum_(F, for_each=T)) <= output(C,T,F,S)
(shields[C] == sum_(S, for_each=T)) <= output(C,T,F,S)
need(C,'food') <= citysize(C,N) & (food[C] == F) & (F < 2*N)
need(C,'shields') <= citysize(C,N) & (shields[C] == S) & (S < N)
need(C,K) <= citygoal(C,G) & wants(G,K)
build(C,B) <= need(C,K) & effect(B,K,A) & building(B,P,U,H) & known(H) & ~has(C,B)
improve(C,T,W) <= worked(C,T) & tile(C,T,R) & improvement(R,W,K,G,N) & need(C,K) & ~improved(C,T,W)
out('Plan',C,('Build',B),()) <= build(C,B)
out('Plan',C,('Improve',T,W),()) <= improve(C,T,W)
out('PlanCost',C,('Build',B),(X,)) <= build(C,B) & building(B,P,U,H) & (X == P+10*U)
out('PlanCost',C,('Improve',T,W),(X,)) <= (
    improve(C,T,W) & tile(C,T,R) & improvement(R,W,K,G,N) & (X == 5*N))
out('PlanBenefit',C,('Build',B),(K,X)) <= (
    build(C,B) & effect(B,K,A) & need(C,K) & citysize(C,N) & (X == A*N))
out('PlanTime',C,('Build',B),(X,)) <= (
    build(C,B) & building(B,P,U,H) & (shields[C] == S) & (X == (P+S)//(S+1)))
"""


class PyDatalog(Recomputing):
    def __init__(self):
        super().__init__()
        pyDatalog.clear()
        pyDatalog.load(PROGRAM)

    def solve(self, step):
        for name, *fields in step.retract:
            pyDatalog.retract_fact(name.lower(), *fields)
        for name, *fields in step.tell:
            pyDatalog.assert_fact(name.lower(), *fields)
        answers = pyDatalog.ask("out(Name, City, Action, Rest)").answers
        return {(name, city, action, *rest) for name, city, action, rest in answers}
