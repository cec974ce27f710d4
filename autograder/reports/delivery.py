"""Pack each feedback page in the form that takes it to its student, and to nobody else."""

import io
import json
import zipfile
from collections import Counter
from collections.abc import Sequence
from email.message import EmailMessage
from email.policy import SMTP
from pathlib import Path

from autograder.gradebook.marks.results import Result
from autograder.lms import canvas
from autograder.records.people import Person
from autograder.reports.feedback_page import FeedbackPages
from autograder.reports.routes import PAGE, Routes

EMAILS = "emails"
# With its list of files, a part stays under an upload limit of 20 MB.
_PART_SIZE = 19_000_000


class Delivery:
    """Fills a folder with zips for Canvas and Moodle, and email drafts for the rest."""

    def __init__(
        self, pages: FeedbackPages, results: Sequence[Result], routes: Routes, folder: Path
    ) -> None:
        self._pages, self._routes, self._folder = pages, routes, folder
        self._addresses = Counter(result.person.enrolled.email.casefold() for result in results)
        self._zips: dict[str, _ZipInParts] = {}
        # The number of students whom each file or folder reaches.
        self.sent: Counter[str] = Counter()
        self.without_address: list[str] = []
        self.held_back: list[str] = []

    def add(self, result: Result, page: str, stem: str) -> None:
        if result.why_withheld:
            self.held_back.append(f"{result.person.enrolled.id} {result.why_withheld}")
        elif route := self._routes.through_lms(result):
            if route.reaches_a_group:
                page = self._pages.page(result, for_group=True)
            is_canvas = route.system == canvas.NAME
            data = _in_the_form_of(route.path, page) if is_canvas else page.encode("utf-8")
            if route.system not in self._zips:
                self._zips[route.system] = _ZipInParts(self._folder, route.system.lower())
            self._zips[route.system].add(route.path, data)
        else:
            self._add_email(result.person, page, stem)

    def _add_email(self, person: Person, page: str, stem: str) -> None:
        who, title = person.enrolled, " ".join(self._pages.homework.title.split())
        draft = EmailMessage(SMTP)
        if who.email and self._addresses[who.email.casefold()] == 1:
            draft["To"] = who.email
        else:
            self.without_address.append(who.id)
        draft["Subject"] = f"Your feedback on {title}"
        draft["X-Unsent"] = "1"  # Outlook and Thunderbird then open it ready to send.
        draft.set_content(
            f"The feedback for {who.name or who.id} is attached. Open it in a browser."
        )
        draft.add_attachment(page, subtype="html", filename=PAGE)
        (self._folder / EMAILS).mkdir(exist_ok=True)
        (self._folder / EMAILS / f"{stem}.eml").write_bytes(draft.as_bytes())
        self.sent[EMAILS] += 1

    def close(self) -> None:
        for parts in self._zips.values():
            self.sent.update(parts.close())


class _ZipInParts:
    """Writes NAME.zip, or NAME-1.zip, NAME-2.zip and so on if one would be too large to upload."""

    def __init__(self, folder: Path, name: str) -> None:
        self._folder, self._name = folder, name
        self._parts: list[zipfile.ZipFile] = []
        self._size_of_last = 0
        self._part_with: dict[str, int] = {}
        self._students_in: Counter[int] = Counter()

    def add(self, path: str, data: bytes) -> None:
        """Add one student's file. A group's members give the same path, which is written once."""
        if path not in self._part_with:
            if not self._parts or self._size_of_last + len(data) > _PART_SIZE:
                file = self._numbered(len(self._parts) + 1)
                self._parts.append(zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED))
                self._size_of_last = 0
            self._parts[-1].writestr(path, data)
            self._size_of_last += self._parts[-1].getinfo(path).compress_size
            self._part_with[path] = len(self._parts)
        self._students_in[self._part_with[path]] += 1

    def close(self) -> dict[str, int]:
        """Give the number of students whom each part reaches, by its file's name."""
        for part in self._parts:
            part.close()
        if len(self._parts) == 1:
            whole = self._numbered(1).rename(self._folder / f"{self._name}.zip")
            return {whole.name: self._students_in[1]}
        return {self._numbered(number).name: count for number, count in self._students_in.items()}

    def _numbered(self, number: int) -> Path:
        return self._folder / f"{self._name}-{number}.zip"


def _in_the_form_of(name: str, page: str) -> bytes:
    """Make a zip or a notebook, since Canvas hands the file out under the upload's own name."""
    if name.lower().endswith(".zip"):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(PAGE, page)
        return buffer.getvalue()
    body = page.partition("<body>")[2].rpartition("</body>")[0]
    cell: dict[str, object] = {
        "cell_type": "code",
        "id": "feedback",
        "metadata": {},
        "execution_count": None,
        "source": "# Your feedback is below. Do not run this cell.\n"
        '# To see its maths in JupyterLab, press Ctrl+Shift+C and choose "Trust Notebook".',
        "outputs": [{"output_type": "display_data", "metadata": {}, "data": {"text/html": body}}],
    }
    return json.dumps(
        {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    ).encode()
