"""Run a notebook in one process while its tests run in another."""
