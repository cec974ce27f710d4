"""Make the Python environment that an assignment asks for, or take one that the TA has."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from filelock import FileLock
from packaging.utils import canonicalize_name
from uv import find_uv_bin

from autograder.errors import warn
from autograder.otter_assignments.reading.zips import digest_of
from autograder.otter_assignments.requirements import Requirements, name_in
from course_utils.errors import UserError
from course_utils.files import write_whole

# The sandbox's own code runs in the environment too.
_OLDEST_PYTHON = (3, 11)
_DESCRIBE = """
import json, sys
from importlib import metadata
packages = {each.metadata["Name"]: each.version for each in metadata.distributions()}
print(json.dumps([sys.version_info[:3], packages]))
"""
_LONGEST_REASON = 400
# How uv's lines on its progress begin, and how its report of a failure does.
_PROGRESS = ("Resolved", "Downloading", "Building", "Installed", "Bytecode")
_FAILURE = re.compile(r"^\s*(error:|×)", re.M)


@dataclass(frozen=True)
class Environment:
    python: Path
    # The version of Python, and of each package, by name.
    versions: dict[str, str]
    # Each requirement that could not be installed, with the reason.
    not_installed: dict[str, str] = field(default_factory=dict)


def existing_environment(given: Path, requirements: Requirements) -> Environment:
    """Take the environment that `--python` names: its Python, its folder or a command."""
    places = [given, given / "bin" / "python", given / "Scripts" / "python.exe"]
    found = next(filter(None, map(shutil.which, map(str, places))), None)
    if not found:
        raise UserError(
            f"There is no Python at {given}. As --python, give an environment's folder."
        )
    # Not resolved, since a virtual environment's Python is a link that leads out of it.
    environment = _described(Path(found).absolute())
    if "ipython" not in environment.versions:
        raise UserError(f"{found} has no IPython, which runs the notebooks. Install it there.")
    names = {canonicalize_name(name_in(line)) for line in requirements.packages}
    # Tests are run by the grader's own otter. An address begins with `git+`, and not with a name.
    lacking = sorted(names - environment.versions.keys() - {"otter-grader", "git"})
    if lacking:
        warn(f"the assignment asks for {', '.join(lacking)}, which {found} does not have.")
    return environment


def made_environment(
    requirements: Requirements, cache: Path, say: Callable[[str], None]
) -> Environment:
    """Give the cached environment for these requirements, and make whatever it still lacks."""
    folder = cache.resolve() / "environments" / digest_of(requirements)
    folder.parent.mkdir(parents=True, exist_ok=True)
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    record = folder / "installed.json"
    wanted = [*requirements.packages, "ipython"]
    with FileLock(folder.with_suffix(".lock")):
        if not (record.is_file() and python.is_file()):
            say(f"Making the assignment's environment, once, in {folder}")
            _create(folder, requirements.python, say)
            write_whole(record, b"[]")
        installed = json.loads(record.read_bytes())
        not_installed = {}
        if set(wanted) - set(installed):
            not_installed = _Installer(python, requirements, say).install(wanted, installed)
            installed = [line for line in wanted if line not in not_installed]
            write_whole(record, json.dumps(installed).encode())
    if "ipython" in not_installed:
        raise UserError(
            f"Nothing was graded: not even IPython could be installed. {not_installed['ipython']}\n"
            "Check the network and run this again, or name an environment with --python."
        )
    for line, reason in not_installed.items():
        warn(f"{line} could not be installed. {reason}")
    environment = _described(python)
    asked = ".".join(map(str, requirements.python or ()))
    if asked and not environment.versions["python"].startswith(f"{asked}."):
        say(f"The assignment asks for Python {asked}, and gets {environment.versions['python']}.")
    return replace(environment, not_installed=not_installed)


def _create(folder: Path, version: tuple[int, int] | None, say: Callable[[str], None]) -> None:
    """Use the nearest Python to the one asked for that uv can get, or else the grader's own."""
    shutil.rmtree(folder, ignore_errors=True)
    if version:
        major, minor = max(version, _OLDEST_PYTHON)
        failure = _run_uv(["venv", "--python", f"{major}.{minor}", str(folder)], folder.parent, say)
        if not failure:
            return
        say(f"Python {major}.{minor} is not to be had, so the grader's own is used. {failure}")
    failure = _run_uv(["venv", "--python", sys.executable, str(folder)], folder.parent, say)
    if failure:
        raise UserError(f"No environment could be made. {failure}\nName one with --python.")


@dataclass(frozen=True)
class _Installer:
    python: Path
    requirements: Requirements
    say: Callable[[str], None]

    def install(self, wanted: Sequence[str], installed: Sequence[str]) -> dict[str, str]:
        """Install all that can be, and give the reason for each requirement that cannot."""
        self.say(f"Installing {', '.join(line for line in wanted if line not in installed)} ...")
        if not self._try(wanted):
            return {}
        accepted, failures = list(installed), {}
        # IPython goes first: if it fails, so will all. A pin comes before what could override it.
        for line in sorted(wanted, key=lambda line: (line != "ipython", name_in(line) == line)):
            if line not in accepted and "ipython" not in failures:
                self.say(f"Trying {line} by itself ...")
                failure = self._try([*accepted, line])
                if failure:
                    failures[line] = failure
                else:
                    accepted.append(line)
        return failures

    def _try(self, lines: Sequence[str]) -> str:
        folder = self.python.parents[1]
        files = {
            "requirements.txt": [*self.requirements.options, *lines],
            "constraints.txt": self.requirements.constraints,
        }
        for name, content in files.items():
            (folder / name).write_text("\n".join(content), encoding="utf-8")
        # A confined child cannot save what it compiles, so it would compile for every student.
        options = ["--python", str(self.python), "--compile-bytecode"]
        options += ["--requirements", "requirements.txt", "--constraints", "constraints.txt"]
        return _run_uv(["pip", "install", *options], folder, self.say)


def _run_uv(arguments: Sequence[str], folder: Path, say: Callable[[str], None]) -> str:
    """Run uv in a folder, where no project's settings reach it. Give its error, if it fails."""
    output = ""
    with subprocess.Popen(
        [find_uv_bin(), "--color", "never", *arguments],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as uv:
        for line in uv.stdout or ():
            output += line
            if line.strip().startswith(_PROGRESS):
                say(f"  {line.strip()}")
    if not uv.returncode:
        return ""
    failure = _FAILURE.search(output)
    reason = " ".join(output[failure.end() if failure else 0 :].split())
    return f"uv says: {reason[:_LONGEST_REASON]}"


def _described(python: Path) -> Environment:
    with suppress(OSError, ValueError):
        run = subprocess.run([python, "-P", "-c", _DESCRIBE], capture_output=True)
        version, packages = json.loads(run.stdout)
        versions = {str(canonicalize_name(name)): number for name, number in packages.items()}
        versions["python"] = ".".join(map(str, version))
        return Environment(python, dict(sorted(versions.items())))
    # An older Python does not know the option -P.
    oldest = ".".join(map(str, _OLDEST_PYTHON))
    raise UserError(f"{python} is not a working Python {oldest} or later, which the sandbox needs.")
