"""Outlier detectors, one to a file."""
