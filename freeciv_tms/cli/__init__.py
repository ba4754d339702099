"""The `freeciv-tms` command. Its flags and JSON are the interface; `main` is the entry point."""

from freeciv_tms.cli._main import main

__all__ = ["main"]
