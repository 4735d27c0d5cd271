"""What a learner handles in a notebook."""
