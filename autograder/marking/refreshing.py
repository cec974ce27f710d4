"""Keep a results folder's CSV files current while a TA marks.

A process of its own writes them, since that takes seconds in a large class and would slow the page.
"""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path

from autograder.gradebook.marks.tables import write_tables
from autograder.gradebook.store.database import open_gradebook
from course_utils.errors import UserError

_QUIET_SECONDS = 1
# After each run it rests this many times as long, to leave the computer to the TA.
_REST = 2


class Refresher:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._wanted = threading.Event()
        self._is_running = False
        self._failure = ""
        # What the last run had to say, such as that it set an edited file aside.
        self._notice = ""
        threading.Thread(target=self._keep_up, daemon=True).start()

    def ask(self) -> None:
        self._wanted.set()

    @property
    def status(self) -> str:
        """Say why the files may be behind the page, if they are."""
        is_behind = self._wanted.is_set() or self._is_running
        return self._failure or ("The CSV files are catching up." if is_behind else self._notice)

    def _keep_up(self) -> None:
        while self._wanted.wait():
            time.sleep(_QUIET_SECONDS)
            self._is_running = True
            began = time.monotonic()
            self._wanted.clear()
            command = [sys.executable, "-X", "utf8", "-m", __name__, str(self._folder)]
            run = subprocess.run(command, capture_output=True, cwd=Path(__file__).parents[2])
            last_line = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            if run.returncode:
                self._failure = f"The CSV files are out of date. {last_line}"
                self._wanted.set()  # The file may have been open in Excel.
            else:
                self._failure = ""
                self._notice = last_line or self._notice
            self._is_running = False
            time.sleep(_REST * (time.monotonic() - began))


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(19)  # The browser comes first.
    try:
        with open_gradebook(Path(sys.argv[1])) as gradebook:
            write_tables(gradebook, Path(sys.argv[1]))
    except UserError as error:
        sys.exit(str(error))
