"""The qualitative map, exploration, paths and city sites."""
