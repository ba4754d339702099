"""The advisor's knowledge base, which has some kinds of fact made only when they are wanted."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any

from freeciv_tms.advisor._observe.survey import FORECASTS, ON_REQUEST
from freeciv_tms.advisor._plugins import is_built_in
from freeciv_tms.engine import Changes, Explanation, Fact, KnowledgeBase, Not, Pack
from freeciv_tms.facts import Plan


class Beliefs(KnowledgeBase):
    """Calls `supply` with the kinds of fact that a question or a pack is about to need.

    To its user it is a knowledge base that holds them all.
    """

    supply: Callable[[Iterable[type[Fact]]], None] = staticmethod(lambda kinds: None)

    def _about(self, subject: object) -> None:
        if isinstance(subject, Not):
            subject = subject.fact
        kind = subject if isinstance(subject, type) else type(subject)
        self.supply([kind] if issubclass(kind, Fact) else ON_REQUEST)

    def load(self, *packs: Pack) -> Changes:
        self.supply(needed_by(pack for pack in packs if isinstance(pack, Pack)))
        return super().load(*packs)

    def tell(self, *facts: Fact) -> Changes:
        self.supply(ON_REQUEST)
        return super().tell(*facts)

    def retract(self, *facts: Fact) -> Changes:
        self.supply(ON_REQUEST)
        return super().retract(*facts)

    def assuming(self, *literals: Fact, **options: Any) -> AbstractContextManager[Changes]:  # type: ignore[override]
        self.supply(ON_REQUEST)  # What is supplied inside the block would be undone with it.
        return super().assuming(*literals, **options)

    def subscribe(self, pattern: Any, callback: Callable[[Changes], object]) -> Callable[[], None]:
        self._about(pattern)
        return super().subscribe(pattern, callback)

    def query(self, pattern: Any, /, **options: Any) -> list[Any]:
        self._about(pattern)
        return super().query(pattern, **options)

    def truth(self, fact: Fact) -> bool | None:
        self._about(fact)
        return super().truth(fact)

    def why(self, fact: Fact, **options: Any) -> Explanation:
        self._about(fact)
        return super().why(fact, **options)

    def why_not(self, pattern: Fact, **options: Any) -> Explanation:
        self._about(pattern)
        return super().why_not(pattern, **options)

    def save(self, path: Any) -> None:
        self.supply(ON_REQUEST)
        super().save(path)

    @property
    def vocabulary(self) -> tuple[type[Fact], ...]:
        self.supply(ON_REQUEST)
        return super().vocabulary

    def __iter__(self) -> Iterator[Fact]:
        self.supply(ON_REQUEST)
        return super().__iter__()

    def __len__(self) -> int:
        self.supply(ON_REQUEST)
        return super().__len__()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a plain knowledge base, with every fact in it."""
        self.supply(ON_REQUEST)
        return KnowledgeBase, (), self.__getstate__()


def needed_by(packs: Iterable[Pack]) -> set[type[Fact]]:
    """What users' rules read. One that proposes plans may need the figures of any action."""
    needed: set[type[Fact]] = set()
    for rule in (rule for pack in packs for rule in pack.rules if not is_built_in(rule)):
        needed.update(type(read.fact if isinstance(read, Not) else read) for read in rule.reads)
        if any(isinstance(conclusion, Plan) for conclusion in rule.concludes):
            needed.update(FORECASTS)
    return needed
