"""What `statml grade` says about the confinement of student code."""

import sys

from autograder.cli.common import console
from course_utils.engine.sandbox.launchers import Launcher, UnconfinedLauncher
from course_utils.engine.sandbox.ways import Way
from course_utils.errors import UserError

_EXPOSURE = (
    "It could read and change your files, read the solutions, the gradebook and other students' "
    "work, start programs and use the network."
)
_VIRTUAL_MACHINE = "Grade in a Linux virtual machine, such as one from Lima or UTM."
_REMEDIES = {
    "win32": (
        'Grade in WSL2, which `wsl --install` sets up. The steps are under "On Windows" in '
        "docs/tas.md."
    ),
    "darwin": (
        "This grader's Seatbelt profile has not been tried on a real Mac, so please report the "
        f"lines above. {_VIRTUAL_MACHINE}"
    ),
    "linux": (
        "Use Linux 5.13 or later on x86-64 or 64-bit Arm, with `landlock` in the kernel's `lsm=` "
        "list, or allow unprivileged user namespaces. In a container, its seccomp profile must let "
        "one of the two through."
    ),
}


def show_confinement(launcher: Launcher, is_demo: bool) -> None:
    """Say how the code that is about to run is confined."""
    if not isinstance(launcher, UnconfinedLauncher):
        console.print(f"Student code is confined by {launcher.way}, which passed its trial here.")
        if launcher.way is Way.SEATBELT:
            console.print(
                "This grader's Seatbelt profile has not been tried on a real Mac by its authors. "
                "Only what the trial tests is proved: files, the network and new processes."
            )
    elif is_demo:
        console.print(
            f"Code is NOT confined on this machine.\n{_causes(launcher)}\nThe demo goes on, since "
            f"it runs only the course's code. `statml grade` would stop. {_remedy()}"
        )
    else:
        console.print(
            "WARNING: student code is NOT confined, because you asked for --unconfined. It runs "
            f"as you. {_EXPOSURE}",
            style="bold red",
        )


def refusal_to_grade(launcher: UnconfinedLauncher) -> UserError:
    return UserError(
        "Nothing was graded or changed, because student code cannot be confined on this machine.\n"
        f"{_causes(launcher)}\n\n"
        f"Unconfined code would run as you. {_EXPOSURE}\n\n"
        f"{_remedy()} Or let another TA grade: marking, merging and exporting run no student's "
        "code, so they work here.\n\n"
        "If you trust every notebook, or this machine holds nothing to lose, add --unconfined."
    )


def _causes(launcher: UnconfinedLauncher) -> str:
    causes = [f"  {way}: {cause}" for way, cause in launcher.failures]
    return "\n".join(causes) or "  The grader has no way to confine code on this system."


def _remedy() -> str:
    return _REMEDIES.get(sys.platform, _VIRTUAL_MACHINE)
