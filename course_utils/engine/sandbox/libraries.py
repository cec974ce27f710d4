"""What confined code may read: Python, the system's libraries and `course_utils`."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from course_utils.packages import OFFERED

# This variable of the environment may name one more folder that children can read.
DATA_FOLDER_VARIABLE = "STATML_DATA_FOLDER"
_SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache")
_COURSE_UTILS = Path(__file__).parents[2]
_DEVICES = ("/dev/null", "/dev/zero", "/dev/urandom")
_STAFF_PACKAGES = ("autograder", "solutions")


def _site_folders() -> list[Path]:
    """List Python's site folders, and any other that the offered packages come from."""
    folders = [*site.getsitepackages(), site.getusersitepackages()]
    specs = filter(None, map(find_spec, OFFERED))
    offered = [Path(spec.origin).parents[1] for spec in specs if spec.origin]
    return [Path(folder) for folder in folders if folder in sys.path] + offered


def readable_paths(libraries: Sequence[str]) -> list[Path]:
    """List what a child may read, including the packages named in `libraries`.

    Python's whole prefix and an editable install's folder are left out, as they may hold anything.
    """
    paths = [
        *map(Path, _SYSTEM_LIBRARIES + _DEVICES),
        Path(sys.base_prefix, "lib"),
        Path(sysconfig.get_path("stdlib")),
        *_site_folders(),
        _COURSE_UTILS,
    ]
    if DATA_FOLDER_VARIABLE in os.environ:
        paths.append(Path(os.environ[DATA_FOLDER_VARIABLE]))
    for name in libraries:
        paths += map(Path, getattr(import_module(name), "__path__", ()))
    return [path for path in dict.fromkeys(paths) if path.exists()]


def hidden_folders(visible: list[Path], private: Iterable[Path]) -> set[Path]:
    """List the folders to hide among the libraries: private ones, and installs of the course."""
    sites = [folder for path in visible for folder in path.glob("python3*/*-packages")]
    staff = [folder / package for folder in sites + _site_folders() for package in _STAFF_PACKAGES]
    return {path.resolve() for path in (*staff, *private) if path.is_dir()}
