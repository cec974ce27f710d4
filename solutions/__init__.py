"""The source of the course that ships with the tools. It holds every answer."""
