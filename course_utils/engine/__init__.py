"""Run one notebook and score it. The hand-in, Gradescope and `statml grade` all use this."""
