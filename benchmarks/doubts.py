"""How many doubts a generated class of 250 raises, and how many keys settle them in Chromium."""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, expect, sync_playwright

from autograder.course.settings.config import read_course
from autograder.release.assigning import BuiltProblem
from autograder.release.dist import audited_student_files
from autograder.release.packing import Files, write_files, zip_bytes
from autograder.sample_class import generated_work
from autograder.spreadsheets import guarded_csv
from course_utils.notebook_file.markers import PLACEHOLDER, WRITTEN_END

STATML = Path(sys.executable).with_name("statml")
SIZE = 250
POLICY = """
[deadline]
due = 2020-02-05T23:59:00
time_zone = "America/Los_Angeles"
percent_per_day = 10

[marking]
by_hand = 6
"""
# How many students have each. The rates are guesses, since there is no real class to count.
ACCIDENTS = {
    "late": 15,
    "nothing": 5,
    "a notebook left out": 5,
    "cut short": 2,
    "damaged zip": 1,
    "a backup beside it": 4,
    "proof too low": 5,
    "only a PDF": 1,
    "a PDF after the work": 2,
    "wrong track": 2,
    "helper in a script": 2,
    "not on the roster": 1,
}


def _edited(data: bytes, accident: str) -> bytes:
    """Move a notebook's first written answer down, or make its first function need a script."""
    notebook = json.loads(data)
    cells: list[dict[str, Any]] = notebook["cells"]
    kind = "markdown" if accident == "proof too low" else "code"
    answer = next(c for c in cells if c["id"].endswith("-answer") and c["cell_type"] == kind)
    if kind == "code":
        name = answer["id"].removesuffix("-answer")
        answer["source"] = f"from helpers import {name}"
    else:
        below = cells[cells.index(answer) :]
        end = next(cell for cell in below if WRITTEN_END in "".join(cell["source"]))
        moved = {"cell_type": "markdown", "id": "moved", "source": answer["source"]}
        cells.insert(cells.index(end) + 1, moved)
        answer["source"] = PLACEHOLDER
    return json.dumps(notebook).encode()


def _upload(work: Files, accident: str, backup: Files) -> Files:
    first = min(work)
    if accident == "a notebook left out":
        del work[first]
    elif accident == "cut short":
        work[first] = work[first][:-20]
    elif accident == "a backup beside it":
        work[f"backup/{first}"] = backup[min(backup)]
    elif accident in ("proof too low", "helper in a script"):
        work[first] = _edited(work[first], accident)
    if accident == "only a PDF":
        return {"answers.pdf": b"%PDF-1.4"}
    data = zip_bytes(work)
    return {"hand_in.zip": data[:-30] if accident == "damaged zip" else data}


def write_class(
    built: Sequence[BuiltProblem], tracks: dict[str, list[str]], folder: Path
) -> dict[int, str]:
    """Write first.zip, second.zip and roster.csv. Return each Canvas id's accident, if any."""
    accidents = [name for name, count in ACCIDENTS.items() for _ in range(count)]
    accidents += [""] * (SIZE - len(accidents))
    random.Random(0).shuffle(accidents)
    first: Files = {}
    second: Files = {}
    roster: list[list[object]] = [["Student", "ID", "Section", "Track"]]
    for user, accident in enumerate(accidents, start=1001):
        track = "254" if user % 5 == 0 or accident == "wrong track" else "154"
        if accident != "not on the roster":
            roster.append([f"Generated, S{user}", user, "A", track])
        if accident == "nothing":
            continue
        names = tracks["154" if accident == "wrong track" else track]
        due = [b for b in built if b.problem.name in names and not b.problem.name.startswith("00")]
        work, backup = (generated_work(due, number, False) for number in (user, -7 * user))
        late = "LATE_" if accident == "late" else ""
        prefix = f"generateds{user}_{late}{user}"
        files = {
            f"{prefix}_{user}0_{n}": data for n, data in _upload(work, accident, backup).items()
        }
        first |= files
        is_replaced = accident == "a PDF after the work"
        second |= {f"{prefix}_{user}1_answers.pdf": b"%PDF-1.4"} if is_replaced else files
    downloads = {"first.zip": zip_bytes(first), "second.zip": zip_bytes(second)}
    write_files(folder, downloads | {"roster.csv": guarded_csv(roster)})
    return dict(enumerate(accidents, start=1001))


def keys_for(heading: str) -> list[str]:
    """Give the keys of a TA who takes the remedy where there is one, a student at a time."""
    if heading == "How late?":
        return ["e", "1", "Enter"]
    if heading in ("An answer in the wrong cell", "An answer that may deserve more"):
        return ["e", "3", "Enter"]
    if heading in ("An earlier upload had more", "Which track?"):
        return ["1"]
    return ["y"]


def settle_all(page: Page, together: bool) -> tuple[Counter[str], int]:
    """Settle every doubt. With `together`, alike ones are accepted at once. Count the keys."""
    saved, keys = page.locator("#saved"), 0
    headings: Counter[str] = Counter()
    expect(saved).to_have_text("All saved", timeout=120_000)
    while page.locator("#all-settled").is_hidden():
        heading = (
            page.locator("[aria-current]").locator("xpath=preceding-sibling::h2[1]").inner_text()
        )
        headings[heading] += 1
        remedies = page.locator("#remedies").inner_text()
        at_once = ["y" if "Accept" in remedies else "1"]
        if "alike" in remedies:
            at_once.insert(0, "a")
        for key in at_once if together else keys_for(heading):
            page.keyboard.press(key)
            keys += 1
        expect(saved).to_have_text("All saved", timeout=120_000)
    return headings, keys


def main() -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)

        def statml(*arguments: str) -> None:
            subprocess.run([STATML, *arguments], cwd=folder, check=True, capture_output=True)

        statml("init", "mine")
        with (folder / "mine" / "course.toml").open("a", encoding="utf-8") as settings:
            settings.write(POLICY)
        course = read_course(folder / "mine")
        write_class(audited_student_files(course, lambda _: None)[1], course.tracks, folder)
        for download in ("first.zip", "second.zip"):
            statml("grade", download, "--out", "one by one", "--roster", "roster.csv")
        shutil.copytree(folder / "one by one", folder / "together")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for way in ("one by one", "together"):
            command: list[str | Path] = [STATML, "mark", folder / way, "--no-browser"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
                try:
                    assert server.stdout
                    page.goto(server.stdout.readline().split()[-1])
                    headings, keys = settle_all(page, together=way == "together")
                finally:
                    server.kill()
            print(f"Settled {way}: {headings.total()} steps, {keys} keys. {dict(headings)}")


if __name__ == "__main__":
    main()
