"""City output, moods, citizen placement and government search."""
