"""Business rules with dates and money: late fees, reminders and credit. No Freeciv in it."""

from datetime import date, timedelta
from decimal import Decimal

import attrs

from freeciv_tms.engine import (
    ANY,
    Fact,
    KnowledgeBase,
    Pack,
    absent,
    best,
    either,
    for_all,
    having,
    total,
    when,
)

GRACE = timedelta(days=5)
DAILY_RATE = Decimal("0.0003")


@attrs.frozen
class Today(Fact):
    """It is {day}."""

    day: date


@attrs.frozen
class Invoice(Fact):
    """Invoice {number} asks {customer} for {amount:.2f} by {due}."""

    number: int
    customer: str
    amount: Decimal = attrs.field(converter=Decimal, validator=attrs.validators.gt(0))
    due: date


@attrs.frozen
class Paid(Fact):
    """Invoice {number} is paid."""

    number: int


@attrs.frozen
class Disputed(Fact):
    """Invoice {number} is disputed."""

    number: int


@attrs.frozen
class Fee(Fact):
    """Invoice {number} bears a late fee of {amount:.2f}."""

    number: int
    amount: Decimal


@attrs.frozen
class Reminder(Fact):
    """Ask {customer} for {amount:.2f}, first for invoice {number}."""

    customer: str
    amount: Decimal
    number: int


@attrs.frozen
class InGoodStanding(Fact):
    """{customer} may order on credit."""

    customer: str


pack = Pack("billing")


@pack.rule
def late_fee(number, amount, due, today, days):
    """It is {days} days late."""
    return when(
        Invoice(number, ANY, amount, due),
        absent(either(Paid(number), Disputed(number))),
        Today(today),
        today > due + GRACE,
        days == (today - due).days,
    ).then(Fee(number, round(amount * DAILY_RATE * days, 2)))


@pack.rule
def remind(customer, late, number, amount, fee):
    """{customer} has a late invoice, and the one with the largest fee comes first."""
    overdue = Invoice(number, customer, amount, ANY), Fee(number, fee)
    return when(having(Invoice, number=late, customer=customer), Fee(late, ANY)).then(
        Reminder(customer, total(amount + fee, *overdue), best(number, fee, *overdue))
    )


@pack.rule
def credit(customer, number, due, today):
    """Every invoice of {customer} is paid or not yet due."""
    return when(
        having(Invoice, customer=customer),
        Today(today),
        for_all(Invoice(number, customer, ANY, due), either(Paid(number), today <= due)),
    ).then(InGoodStanding(customer))


def show(kb, title):
    print(f"\n{title}")
    for reminder in kb.query(Reminder):
        print(kb.why(reminder).sentence)


if __name__ == "__main__":
    kb = KnowledgeBase(pack)
    kb.tell(
        Today(date(2026, 2, 11)),
        Invoice(1, "Acme", "1200.00", date(2026, 1, 31)),
        Invoice(2, "Acme", "80.50", date(2026, 2, 20)),
        Invoice(3, "Birch", "300.00", date(2026, 2, 28)),
    )
    show(kb, "On 11 February:")
    print(kb.why(Fee(1, Decimal("3.96"))))

    kb.upsert(Today(date(2026, 3, 10)), key=())
    show(kb, "On 10 March:")

    kb.tell(Paid(1))
    show(kb, "Once invoice 1 is paid:")
    print(kb.why_not(InGoodStanding("Acme")))
