"""Reading an answer as a person writes it. Nothing in an answer is ever run as code."""
