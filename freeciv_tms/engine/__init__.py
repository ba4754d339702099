"""A logic-based truth maintenance system with compiled, incremental rules.

Facts are frozen attrs values. Rules, in packs, conclude facts for as long as their conditions
hold. Clauses and assumptions make facts true or false. A `KnowledgeBase` keeps what follows from
all of these, and explains why a fact is believed, is not, or has ceased to be.

It knows nothing of Freeciv.
"""

from freeciv_tms.engine._errors import BudgetError, FactError, NotBelieved, RuleError, UsageError
from freeciv_tms.engine._explain.contradiction import Contradiction
from freeciv_tms.engine._explain.explanation import Explanation
from freeciv_tms.engine._knowledge import KnowledgeBase, RuleProfile
from freeciv_tms.engine._language.language import (
    absent,
    best,
    collect,
    count,
    either,
    for_all,
    greatest,
    having,
    least,
    mean,
    one_of,
    total,
    when,
)
from freeciv_tms.engine._language.rules import Pack, Rule
from freeciv_tms.engine._language.settings import Setting, Tunable, Tuned
from freeciv_tms.engine._language.symbols import computed
from freeciv_tms.engine._runtime.changes import Changes
from freeciv_tms.engine._search import Search
from freeciv_tms.engine._terms.facts import ANY, Fact, Not, Term, sentence
from freeciv_tms.engine._terms.formulas import (
    Constraint,
    Formula,
    all_of,
    any_of,
    at_most_one,
    exactly_one,
    iff,
    implies,
)

__all__ = [
    "ANY",
    "BudgetError",
    "Changes",
    "Constraint",
    "Contradiction",
    "Explanation",
    "Fact",
    "FactError",
    "Formula",
    "KnowledgeBase",
    "Not",
    "NotBelieved",
    "Pack",
    "Rule",
    "RuleError",
    "RuleProfile",
    "Search",
    "Setting",
    "Term",
    "Tunable",
    "Tuned",
    "UsageError",
    "absent",
    "all_of",
    "any_of",
    "at_most_one",
    "best",
    "collect",
    "computed",
    "count",
    "either",
    "exactly_one",
    "for_all",
    "greatest",
    "having",
    "iff",
    "implies",
    "least",
    "mean",
    "one_of",
    "sentence",
    "total",
    "when",
]
