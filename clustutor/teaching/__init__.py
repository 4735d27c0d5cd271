"""Marking answers, exercises, worksheets, published examples, and the course itself."""
