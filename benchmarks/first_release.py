"""Unpack release 0.1.0 from git, so that a benchmark can run it beside today's code."""

import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

COMMIT = "09d1858"
ROOT = Path(__file__).parents[1]
# That release needs this package, and today's does not.
_ITS_OWN_PACKAGE = "latex2mathml"


def unpack(folder: Path) -> Path:
    archive = subprocess.check_output(["git", "archive", "--format=zip", COMMIT], cwd=ROOT)
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    install = ["pip", "install", "--quiet", "--no-deps", "--target", str(folder), _ITS_OWN_PACKAGE]
    subprocess.run([sys.executable, "-m", *install], check=True, capture_output=True)
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder], check=True)
    return folder


def statml(*arguments: object) -> list[str]:
    """Return the command that runs the `statml` of whichever source its `environment` names."""
    program = "from autograder.cli import main; main()"
    return [sys.executable, "-P", "-c", program, *map(str, arguments)]


def environment(source: Path) -> dict[str, str]:
    return {**os.environ, "PYTHONPATH": str(source), "PYTHONDONTWRITEBYTECODE": ""}
