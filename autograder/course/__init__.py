"""The course model: course.toml and the problem folders, read and checked."""
