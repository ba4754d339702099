"""What a ruleset says of a position: requirements, effects and legal work."""
