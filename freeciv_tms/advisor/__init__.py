"""From a game to facts, proposals and decisions."""
