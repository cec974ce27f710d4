"""Grade one submission in Gradescope's container, with the same runner as `statml grade`."""
