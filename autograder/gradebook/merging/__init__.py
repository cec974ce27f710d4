"""Bring another TA's copy of a gradebook into this one."""
