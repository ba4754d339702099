"""`freeciv-tms repl`."""
