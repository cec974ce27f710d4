"""Read course.toml."""
