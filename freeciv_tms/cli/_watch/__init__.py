"""`freeciv-tms watch`: fresh advice whenever the game moves on."""
