"""Fetch programs from conda-forge and packages from PyPI, for tests of other environments."""

import asyncio
import os
import subprocess
import sys

import rattler
from uv import find_uv_bin


def run(*command, cwd, env=None):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def uv(*arguments, cwd):
    return run(find_uv_bin(), "--no-python-downloads", *arguments, cwd=cwd)


def new_environment(folder, *requirements, cwd):
    """Makes a virtual environment as a user does with pip, and gives its folder of programs.

    uv fills it first, from its cache, so that pip has only to agree with what it finds.
    """
    uv("venv", "--seed", "--python", sys.executable, folder, cwd=cwd)
    uv("pip", "install", "--python", folder, *requirements, cwd=cwd)
    run(folder / "bin/pip", "install", "--no-compile", *requirements, cwd=cwd)
    return folder / "bin"


def from_conda_forge(requirement, folder):
    """Installs the newest version that fits in a new folder, and gives the folder of programs."""
    run(sys.executable, "-P", __file__, requirement, folder, cwd=folder.parent)
    return folder / "bin"


async def _install(requirement, folder):
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], [requirement], virtual_packages=machine)
    await rattler.install(records, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(_install(*sys.argv[1:]))
    # Now and then rattler's threads crash an ordinary exit, so it gets a process of its own.
    os._exit(0)
