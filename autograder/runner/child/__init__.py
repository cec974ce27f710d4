"""The side that runs student code. It imports nothing that knows a course."""
