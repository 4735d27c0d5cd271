"""Published examples, and the course as a learner receives it."""
