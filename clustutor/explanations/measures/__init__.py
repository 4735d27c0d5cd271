"""The working of the measures."""
