"""The results folder: the gradebook, and the files written from it."""
