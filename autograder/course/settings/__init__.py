"""Read course.toml. Start at `config.read_course`; `schema` lists every setting."""
