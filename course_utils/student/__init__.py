"""What a student sees and runs: the start of a notebook, feedback, the hand-in and the update."""
