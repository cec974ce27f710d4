"""Decisions as a results folder in format 2, and a file of marks in format 1, hold them."""

from autograder.gradebook.decisions import Log


def upgraded(log: Log) -> Log:
    """Give the same decisions in today's form. Every copy of a gradebook must get the same ids."""
    return log
