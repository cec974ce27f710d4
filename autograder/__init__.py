"""Staff tools: build, verify and grade a course."""
