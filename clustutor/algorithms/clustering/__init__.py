"""Clustering methods, one to a file."""
