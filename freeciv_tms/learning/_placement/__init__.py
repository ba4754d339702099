"""Learning from cases where to place citizens."""
