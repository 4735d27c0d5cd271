"""Data sets, distances, neighbours, and the types that every method shares."""
