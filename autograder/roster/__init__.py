"""Read a roster, and match uploads to the people on it.

Start at `reading.read_roster` and `matching.people_of`. What is particular to one LMS's roster is
in that system's file, in `autograder.lms`.
"""
