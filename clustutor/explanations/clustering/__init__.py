"""The steps of the clustering methods."""
