"""Start a course or a problem of one's own, and edit it."""
