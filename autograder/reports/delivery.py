"""Pack each feedback page in the form that takes it to its student, and to nobody else."""

import zipfile
from collections import Counter
from email.message import EmailMessage
from email.policy import SMTP
from pathlib import Path

from autograder import lms
from autograder.gradebook.marks.results import Result
from autograder.lms.exports import PAGE_NAME, Export, Grade, Route
from autograder.lms.system import System
from autograder.records.people import Enrolled
from autograder.reports.feedback_page import FeedbackPages

_EMAILS = "emails"
# With its list of files, a part stays under an upload limit of 20 MB.
_PART_SIZE = 19_000_000
_MEMBER_WAITS = "a group's page would also reach a member whose marks are not final"
_SHARED_PATH = "the LMS would give several students the same file"


class Delivery:
    """Fills a folder with a zip for each LMS that takes feedback, and email drafts for the rest."""

    def __init__(self, pages: FeedbackPages, export: Export, folder: Path) -> None:
        self._pages, self._export, self._folder = pages, export, folder
        self._grades = {grade.student.id: grade for grade in export.grades}
        self._addresses = Counter(grade.student.email.casefold() for grade in export.grades)
        self._routes: dict[str, Route] = {}
        for system in lms.SYSTEMS:
            if export.has_uploads_from(system.name):
                self._routes |= system.feedback_routes(export)
        self._paths = Counter(route.path for route in self._routes.values())
        self._zips: dict[str, _ZipInParts] = {}
        # The number of students whom each file or folder reaches.
        self.sent: Counter[str] = Counter()
        # Why pages go by email and not through their LMS, with the number of students.
        self.diverted: Counter[str] = Counter()
        self.without_address: list[str] = []
        self.held_back: list[str] = []

    def add(self, result: Result, page: str, file_stem: str) -> None:
        grade = self._grades[result.person.enrolled.id]
        if grade.why_withheld:
            self.held_back.append(f"{grade.student.id} {grade.why_withheld}")
            return
        route = self._routes.get(grade.student.id)
        risk = self._risk(grade, route) if route else ""
        if risk:
            self.diverted[risk] += 1
        if route and route.path and not risk:
            if self._export.is_group_work(grade):
                page = self._pages.page(result, for_group=True)
            self._add_to_zip(lms.system_of(self._export.uploads[grade.upload]), route.path, page)
        else:
            self._add_email(grade.student, page, file_stem)

    def _risk(self, grade: Grade, route: Route) -> str:
        """Say why a page must not take its route, if so. These rules hold for every LMS."""
        if any(author.why_withheld for author in self._export.authors[grade.upload]):
            return _MEMBER_WAITS
        is_shared = route.path and self._paths[route.path] > 1
        if is_shared and not self._export.is_group_work(grade):
            return route.risk or _SHARED_PATH
        return route.risk

    def _add_to_zip(self, system: System, path: str, page: str) -> None:
        if system.name not in self._zips:
            self._zips[system.name] = _ZipInParts(self._folder, system.name.lower())
        self._zips[system.name].add(path, system.feedback_file(path, page))

    def _add_email(self, student: Enrolled, page: str, file_stem: str) -> None:
        draft = EmailMessage(SMTP)
        if student.email and self._addresses[student.email.casefold()] == 1:
            draft["To"] = student.email
        else:
            self.without_address.append(student.id)
        title = " ".join(self._export.course_title.split())
        draft["Subject"] = f"Your feedback on {title}"
        draft["X-Unsent"] = "1"  # Outlook and Thunderbird then open it ready to send.
        draft.set_content(
            f"The feedback for {student.name or student.id} is attached. Open it in a browser."
        )
        draft.add_attachment(page, subtype="html", filename=PAGE_NAME)
        (self._folder / _EMAILS).mkdir(exist_ok=True)
        (self._folder / _EMAILS / f"{file_stem}.eml").write_bytes(draft.as_bytes())
        self.sent[_EMAILS] += 1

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
