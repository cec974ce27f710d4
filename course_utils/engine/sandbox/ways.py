"""The ways to confine a child, and which of them each system has."""

import sys
from enum import StrEnum


class Way(StrEnum):
    """Each value completes "confined by ..."."""

    NAMESPACES = "Linux namespaces and seccomp"
    LANDLOCK = "Landlock and seccomp"
    SEATBELT = "macOS's Seatbelt"
    # For root only, in a container.
    ANOTHER_USER = "another user and seccomp"


def ways_of_this_system() -> list[Way]:
    """List the ways to try, the best first."""
    by_system = {"linux": [Way.NAMESPACES, Way.LANDLOCK], "darwin": [Way.SEATBELT]}
    return by_system.get(sys.platform, [])
