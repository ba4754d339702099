"""From a game to facts."""
