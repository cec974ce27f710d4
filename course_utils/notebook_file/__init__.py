"""Read saved notebooks without running them. The hand-in and the grader share this."""
