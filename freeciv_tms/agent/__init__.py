"""The turn loop that plays."""
