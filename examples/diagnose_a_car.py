"""A diagnosis that changes its mind as the evidence comes in. No Freeciv in it.

Every part is assumed to work. When that contradicts what is seen, the least reliable of the parts
at fault is given up, and the nogood that is left makes it false.
"""

import attrs

from freeciv_tms.engine import (
    Contradiction,
    Fact,
    KnowledgeBase,
    Not,
    Pack,
    Rule,
    all_of,
    iff,
    when,
)

PARTS = ["battery", "fuel pump", "starter"]  # The least reliable first.


@attrs.frozen
class Works(Fact):
    """The {part} works."""

    part: str


@attrs.frozen
class Does(Fact):
    """The car {what}."""

    what: str


@attrs.frozen
class Replace(Fact):
    """Replace the {part}."""

    part: str


pack = Pack("garage")


@pack.rule
def repair(part: str) -> Rule:
    """A {part} that has failed cannot be mended."""
    return when(Not(Works(part))).then(Replace(part))


def least_reliable(contradiction: Contradiction) -> Fact:
    return next(Works(part) for part in PARTS if Works(part) in contradiction.assumptions)


def observe(kb: KnowledgeBase, evidence: Fact) -> None:
    """Take in the evidence, and give the benefit of the doubt to each part not known to be bad."""
    changes = kb.update(tell=[evidence], assume=map(Works, PARTS)).only(Replace)
    print(f"\nSeen: {evidence}. {changes}")
    for advice in changes.removed:
        print(kb.why_withdrawn(advice))
    for advice in changes.added:
        print(kb.why(advice))


def main() -> None:
    kb = KnowledgeBase(pack, on_contradiction=least_reliable)
    battery, pump, starter = map(Works, PARTS)
    kb.constrain(iff(Does("lights up"), battery), reason="The lamps need only the battery.")
    kb.constrain(iff(Does("cranks"), all_of(battery, starter)), reason="Cranking needs a starter.")
    kb.constrain(iff(Does("starts"), all_of(Does("cranks"), pump)), reason="Starting needs fuel.")

    observe(kb, Not(Does("starts")))
    observe(kb, Does("lights up"))
    observe(kb, Not(Does("cranks")))
    print(f"\nIn the end: {kb.query(Replace)}")


if __name__ == "__main__":
    main()
