"""The empire workload on CLIPS, driven in the fastest ways found (glibc only).

A step goes in as one `eval` of text, and changes come out as a log of watched facts, with
clipspy's Python routers switched off. Conclusions rest on `logical` support. CLIPS has no
aggregates, so sums are running totals.
"""

import ctypes
import tempfile

import clips

from benchmarks.engine.empire import Player

OUTPUTS = "Plan PlanCost PlanBenefit PlanTime"
RULES = """
(defrule tile-output (declare (salience 30))
  (logical (Worked ?c ?t) (Tile ?c ?t ?r) (Terrain ?r ?f ?s)) => (assert (TileOutput ?c ?t ?f ?s)))
(defrule count-in (declare (salience 20))
  (TileOutput ?c ?t ?f ?s) (not (Counted ?c ?t ?f ?s))
  => (assert (Counted ?c ?t ?f ?s) (Delta ?c ?f ?s (gensym*))))
(defrule count-out (declare (salience 20))
  ?counted <- (Counted ?c ?t ?f ?s) (not (TileOutput ?c ?t ?f ?s))
  => (retract ?counted) (assert (Delta ?c (- 0 ?f) (- 0 ?s) (gensym*))))
(defrule add-up (declare (salience 25))
  ?delta <- (Delta ?c ?df ?ds ?) ?sum <- (Sum ?c ?f ?s)
  => (retract ?delta ?sum) (assert (Sum ?c (+ ?f ?df) (+ ?s ?ds))))
(defrule first-sum (declare (salience 26))
  (Tile ?c 0 ?) => (assert (Sum ?c 0 0) (Food ?c 0) (Shields ?c 0)))
(defrule food (declare (salience 15))
  (Sum ?c ?f ?) ?old <- (Food ?c ~?f) => (retract ?old) (assert (Food ?c ?f)))
(defrule shields (declare (salience 15))
  (Sum ?c ? ?s) ?old <- (Shields ?c ~?s) => (retract ?old) (assert (Shields ?c ?s)))
(defrule need-food (declare (salience 10))
  (logical (Food ?c ?f) (CitySize ?c ?n) (test (< ?f (* 2 ?n)))) => (assert (CityNeed ?c food)))
(defrule need-shields (declare (salience 10))
  (logical (Shields ?c ?s) (CitySize ?c ?n) (test (< ?s ?n))) => (assert (CityNeed ?c shields)))
(defrule need-goal (declare (salience 10))
  (logical (CityGoal ?c ?g) (Wants ?g ?k)) => (assert (CityNeed ?c ?k)))
(defrule plan-build (declare (salience 5))
  (logical (Known ?h) (Building ?b ? ? ?h) (Effect ?b ?k ?) (CityNeed ?c ?k) (not (Has ?c ?b)))
  => (assert (Plan ?c Build ?b)))
(defrule plan-improve (declare (salience 5))
  (logical (Worked ?c ?t) (Tile ?c ?t ?r) (Improvement ?r ?w ?k ? ?) (CityNeed ?c ?k)
           (not (Improved ?c ?t ?w)))
  => (assert (Plan ?c Improve ?t ?w)))
(defrule build-cost
  (logical (Plan ?c Build ?b) (Building ?b ?p ?u ?))
  => (assert (PlanCost ?c Build ?b (+ ?p (* 10 ?u)))))
(defrule improve-cost
  (logical (Plan ?c Improve ?t ?w) (Tile ?c ?t ?r) (Improvement ?r ?w ? ? ?n))
  => (assert (PlanCost ?c Improve ?t ?w (* 5 ?n))))
(defrule build-benefit
  (logical (Plan ?c Build ?b) (Effect ?b ?k ?a) (CityNeed ?c ?k) (CitySize ?c ?n))
  => (assert (PlanBenefit ?c Build ?b ?k (* ?a ?n))))
(defrule build-time
  (logical (Plan ?c Build ?b) (Building ?b ?p ? ?) (Shields ?c ?s))
  => (assert (PlanTime ?c Build ?b (div (+ ?p ?s) (+ ?s 1)))))
"""


def _text(fact):
    return f"({' '.join(map(str, fact))})"


def _parse(text):
    name, city, action, *rest = [int(word) if word.isdigit() else word for word in text.split()]
    width = 1 if action == "Build" else 2
    return (name, city, (action, *rest[:width]), *rest[width:])


libc = ctypes.CDLL(None)
libc.fopen.restype = libc.open_memstream.restype = ctypes.c_void_p


def _redirected(stream, run):
    """Call `run` with the C library's stdout pointed at a stream, and close the stream."""
    stdout = ctypes.c_void_p.in_dll(libc, "stdout")
    real, stdout.value = stdout.value, stream
    try:
        run()
    finally:
        stdout.value = real
        libc.fclose(ctypes.c_void_p(stream))


class TunedClips(Player):
    def __init__(self):
        self.clips = clips.Environment()
        for rule in RULES.split("(defrule")[1:]:
            self.clips.build(f"(defrule{rule}")
        for router in list(self.clips.routers()):
            router.deactivate()
        self.clips.eval(f"(watch facts {OUTPUTS})")

    def logged(self, run):
        with tempfile.NamedTemporaryFile("r") as file:
            _redirected(libc.fopen(file.name.encode(), b"w"), run)
            return file.read()

    def play(self, step):
        # Asserting a fact that is already there returns its address, so no search is needed.
        retractions = "".join([f"(retract (assert {_text(fact)}))" for fact in step.retract])
        assertions = "".join([f"(assert {_text(fact)})" for fact in step.tell])
        log = self.logged(lambda: self.clips.eval(f"(progn {retractions} {assertions} (run))"))
        balance = {}
        for line in log.splitlines():
            text = line[line.index("(") + 1 : -1]
            balance[text] = balance.get(text, 0) + (1 if line[0] == "=" else -1)
        added = [_parse(text) for text, net in balance.items() if net > 0]
        return added, [_parse(text) for text, net in balance.items() if net < 0]


class InMemoryClips(TunedClips):
    """Logs to memory, which spares the system calls."""

    def logged(self, run):
        text, size = ctypes.c_char_p(), ctypes.c_size_t()
        _redirected(libc.open_memstream(ctypes.byref(text), ctypes.byref(size)), run)
        log = text.value.decode()
        libc.free(text)
        return log
