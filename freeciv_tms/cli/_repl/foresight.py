"""The REPL's command that looks ahead."""

from freeciv_tms.cli._repl.commands import Topic
from freeciv_tms.cli._repl.session import ReplError, Session
from freeciv_tms.cli._shared.outlook import show_forecast

topic = Topic("Looking ahead")


@topic.command("forecast", "[TURNS]")
def forecast(session: Session, text: str) -> None:
    """Show what the next turns bring if nobody gives an order.

    It looks 5 turns ahead, or up to 20 if asked. What is random is assumed not to happen.
    """
    try:
        turns = int(text or 5)
    except ValueError:
        raise ReplError(f"{text!r} is not a number of turns") from None
    show_forecast(session.screen, session.advisor.forecast(turns))
