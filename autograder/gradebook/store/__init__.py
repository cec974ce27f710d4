"""Read and write the gradebook, which is one SQLite file."""
