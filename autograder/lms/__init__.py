"""All that we know of each learning management system (LMS), in one file for each system.

To add a system:

1. Write `autograder/lms/NAME.py`, with one subclass of `System`. `system.py` explains each method,
   from the download through the roster and the grade file to the feedback. `ExampleSystem` in
   tests/autograder/lms/test_adding_a_system.py is a short, complete one to copy.
2. Import it here, and add it to `SYSTEMS`.

No other code changes: `statml grade`, `statml export --to NAME` and its help all follow that list.
Then add a test in tests/autograder/lms, and list the system in README.md, CHANGELOG.md, docs/tas.md
and docs/reference.md. `nbgrader.py` shows how to read the time of an upload from a file.

Three files here serve all the systems: `system.py`, `downloads.py` and `exports.py`.

Gradescope's container imports this package. So it takes plain records, never imports the gradebook
or the pages, and may use only the packages in autograder/gradescope/image/pins.
"""

from autograder.lms.blackboard import Blackboard
from autograder.lms.brightspace import Brightspace
from autograder.lms.canvas import Canvas
from autograder.lms.gradescope import Gradescope
from autograder.lms.moodle import Moodle
from autograder.lms.nbgrader import Nbgrader
from autograder.lms.system import System
from autograder.records.uploads import Entries, Origin

# The first that recognises a download reads it, so looser patterns of names come later.
SYSTEMS: list[System] = [
    Gradescope(),
    Nbgrader(),
    Moodle(),
    Brightspace(),
    Blackboard(),
    Canvas(),
]
# The system whose download `statml demo` imitates.
DEMO_SYSTEM = Canvas()


def system_of(origin: Origin) -> System:
    """Find the system that an upload came from. A plain folder gets the defaults of `System`."""
    return next((system for system in SYSTEMS if system.name == origin.system), System())


def recognise(entries: Entries) -> tuple[System | None, Entries]:
    """Find the system whose download this is, if any, and the entries that it wrote."""
    for system in SYSTEMS:
        recognised = system.recognised_entries(entries)
        if recognised:
            return system, recognised
    return None, {}


def is_lms_name(name: str) -> bool:
    return any(system.recognises_name(name) for system in SYSTEMS)
