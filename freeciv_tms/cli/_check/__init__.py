"""`freeciv-tms check`."""
