"""From a saved game to one player's view of it."""
