"""How long the marking page takes in Chromium, with 20 students and with 1,000."""

import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.gradebook.store.database import GRADEBOOK_FILE
from autograder.release.dist import audited_student_files
from autograder.sample_class import write_sample_class

STATML = Path(sys.executable).with_name("statml")
# Milliseconds from a key press until the queue of actions is empty and the page has been drawn.
PRESS = """async key => {
    const began = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
    do await new Promise(requestAnimationFrame);
    while (document.getElementById("saved").textContent !== "All saved");
    await new Promise(setTimeout);
    return performance.now() - began;
}"""


def multiply(results: Path, times: int) -> None:
    """Copy each graded student under new ids: grading them afresh would only take longer."""
    with closing(sqlite3.connect(results / GRADEBOOK_FILE)) as database, database:
        database.row_factory = sqlite3.Row
        for table in ("notebooks", "marks", "answers", "uploads"):
            for row in database.execute(f"SELECT * FROM {table}").fetchall():
                placeholders = ", ".join(f":{column}" for column in dict(row))
                copies = [renamed(row, f"{row['student']}-{n}") for n in range(1, times)]
                database.executemany(f"INSERT INTO {table} VALUES ({placeholders})", copies)


def renamed(row: sqlite3.Row, student: str) -> dict[str, object]:
    columns = dict(row) | {"student": student}
    if "origin" in columns:
        columns["origin"] = row["origin"].replace(row["student"], student)
    return columns


def measure(page: Page, results: Path) -> list[float]:
    command: list[str | Path] = [STATML, "mark", results, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address, began = server.stdout.readline().split()[-1], time.perf_counter()
            page.goto(address)
            page.get_by_text("All saved").wait_for()
            opening = 1000 * (time.perf_counter() - began)
            rounds = [[page.evaluate(PRESS, key) for key in "1n"] for _ in range(15)]
            question = statistics.median(page.evaluate(PRESS, "]") for _ in range(5))
        finally:
            server.kill()
    return [*map(statistics.median, zip(*rounds, strict=True)), question, opening]


def main() -> None:
    _, built = audited_student_files(read_course(SHIPPED_COURSE), lambda _: None)
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        work = Path(name)
        write_sample_class(built, work / "class", 20, accidents=False)
        subprocess.run(
            [STATML, "grade", work / "class", "--out", work / "20"], check=True, capture_output=True
        )
        multiply(shutil.copytree(work / "20", work / "1000"), 50)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        small, large = measure(page, work / "20"), measure(page, work / "1000")
    print("| Action | 20 students | 1,000 students | Ratio |\n|---|---|---|---|")
    actions = ("Save a mark", "Next answer", "Next question", "Open the page")
    for action, few, many in zip(actions, small, large, strict=True):
        print(f"| {action} | {few:.0f} ms | {many:.0f} ms | {many / few:.1f} |")


if __name__ == "__main__":
    main()
