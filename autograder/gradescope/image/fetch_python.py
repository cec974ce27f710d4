"""Install the pinned Python from conda-forge: `fetch_python.py PINS FOLDER`.

The base image's own Python runs this, so it must suit 3.10.
"""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def fetch(pins: list[str], folder: str) -> None:
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(
        ["conda-forge"], ["python"], constraints=pins, virtual_packages=machine
    )
    await rattler.install(records, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(fetch(Path(sys.argv[1]).read_text(encoding="utf-8").split(), sys.argv[2]))
    # Now and then rattler's threads crash an ordinary exit, which would look like a failed fetch.
    os._exit(0)
