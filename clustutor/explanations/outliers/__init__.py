"""The steps of the outlier detectors."""
