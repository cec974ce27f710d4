"""What `statml grade` says about the confinement of student code."""

import sys

from autograder.cli.common import console
from autograder.sandbox.launchers import ASKED_FOR, ConfinedLauncher, Launcher


def show_confinement(launcher: Launcher) -> None:
    if isinstance(launcher, ConfinedLauncher):
        console.print(f"Student code is confined by {launcher.way}.")
        return
    console.print(
        f"WARNING: student code is NOT confined, because {launcher.reason}. It runs as you: it can "
        "read and change your files, read the solutions and other submissions, start and signal "
        f"processes, and use the network. To be safe, {_way_to_safety(launcher.reason)}.",
        style="bold red",
    )


def _way_to_safety(reason: str) -> str:
    if sys.platform == "win32":
        return "grade in WSL2, which `wsl --install` sets up"
    if sys.platform != "linux":
        return "grade in a Linux virtual machine, such as one from Lima or UTM"
    if reason == ASKED_FOR:
        return "leave that option out"
    return (
        "use Linux 5.13 or later on x86-64 or 64-bit Arm, with `landlock` in the kernel's `lsm=` "
        "list, or allow unprivileged user namespaces. In a container, its seccomp profile must let "
        "one of the two through"
    )
