"""Write the versions that setup.sh installs. Run it on Linux, in the development environment.

Packages get the versions installed here, which the tests have run against.
"""

import asyncio
from collections.abc import Iterable
from importlib import metadata

import rattler
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.release.grading_zips import IMAGE_FOLDER
from course_utils.packages import OFFERED

NEWEST_PYTHON = "python=3.14"
RUNNER_NEEDS = (*OFFERED, "otter-grader", "ipython", "ipywidgets", "platformdirs", "psutil")


def with_dependencies(names: Iterable[str]) -> set[str]:
    """Extras are left out, and otter's browser driver with them."""
    wanted, needed = list(names), set()
    while wanted:
        name = str(canonicalize_name(wanted.pop()))
        if name not in needed:
            needed.add(name)
            needs = map(Requirement, metadata.requires(name) or [])
            wanted += [
                need.name
                for need in needs
                if not need.marker or need.marker.evaluate({"extra": ""})
            ]
    return needed


def installed(names: Iterable[str]) -> dict[str, str]:
    return {name: metadata.version(name) for name in names}


def main() -> None:
    machine = rattler.VirtualPackage.detect()
    python = asyncio.run(rattler.solve(["conda-forge"], [NEWEST_PYTHON], virtual_packages=machine))
    for file, versions in {
        "fetcher.txt": installed(["py-rattler"]),
        "python.txt": {record.name.normalized: str(record.version) for record in python},
        "packages.txt": installed(with_dependencies(RUNNER_NEEDS)),
    }.items():
        lines = (f"{name}=={version}\n" for name, version in sorted(versions.items()))
        (IMAGE_FOLDER / "pins" / file).write_text("".join(lines))


if __name__ == "__main__":
    main()
