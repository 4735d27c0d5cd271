"""Measures of a clustering, one family to a file."""
