"""Step 2 of intake: recognise how a download is laid out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder import lms
from autograder.intake.listing import Listing
from autograder.lms.system import System
from autograder.records.uploads import Entries
from course_utils.notebook_file.manifest import HAND_IN_FILE
from course_utils.notebook_file.markers import START_PAGE
from course_utils.text import printable

UPLOAD_SUFFIX = re.compile(r"(\.ipynb.*|\.zip|\.rar|\.7z|\.tar|\.tar\.gz|\.tgz)$", re.I)
# What Colab, browsers and Jupyter add to the name of a copy.
_SIGN_OF_A_COPY = re.compile(r"^Copy[ _]of[ _]|( ?\(\d+\)|-\d|-Copy\d+)$")
# What any student's folder holds beside their notebooks.
_BY_PRODUCT = re.compile(rf"Untitled|{START_PAGE}|{Path(HAND_IN_FILE).stem}\b")
_SIGN_OF_OTTERS_EXPORT = "__zip_filename__"
_MOST_OUTER_FOLDERS = 20


@dataclass(frozen=True)
class Layout:
    """How a download is laid out. By default, each entry of the listing is one student's."""

    # Without the folders around the whole class, which zipping or unzipping it often adds.
    listing: Listing
    # The LMS whose download it is, and the entries that it wrote.
    system: System | None = None
    system_entries: Entries = field(default_factory=dict)
    # Whose work it is, if all of it is one student's.
    single_student: str = ""
    # The course's notebooks, to tell its assignment from others in the download.
    notebook_names: Sequence[str] = ()


def recognise_layout(listing: Listing, notebook_names: Sequence[str]) -> Layout:
    if listing.is_single_file:
        return Layout(listing, single_student=without_suffix(listing.name))
    listing = _without_outer_folders(listing, notebook_names)
    system, system_entries = lms.recognise(listing.entries)
    if system:
        return Layout(listing, system, system_entries, notebook_names=notebook_names)
    if _is_one_students(listing, notebook_names):
        return Layout(listing, single_student=printable(listing.name))
    return Layout(listing)


def without_suffix(file_name: str) -> str:
    return printable(UPLOAD_SUFFIX.sub("", file_name) or file_name)


def _without_outer_folders(listing: Listing, notebook_names: Sequence[str]) -> Listing:
    """Go down through lone folders, as far as the last that holds a class."""
    inner = listing
    for _ in range(_MOST_OUTER_FOLDERS):
        folder = _lone_folder(inner)
        if not folder:
            break
        inner = inner.inside(folder)
        if _is_a_class(inner, notebook_names):
            listing = inner
    return listing


def _lone_folder(listing: Listing) -> str:
    notebooks, bundles = _notebooks_and_bundles(listing)
    folders = list(filter(listing.has_files_under, listing.entries))
    if notebooks or len(folders) != 1 or bundles != folders:
        return ""
    (folder,) = folders
    # A folder that an LMS made may be a lone student's, whose id would be lost further down.
    if lms.is_lms_name(folder):
        return ""
    # Names that one system gives say more than a layout that another system shares with it.
    inner = listing.inside(folder)
    if any(lms.is_lms_name(name) and inner.is_folder(name) for name in inner.entries):
        return folder
    _, system_entries = lms.recognise(listing.entries)
    return "" if folder in system_entries else folder


def _is_a_class(listing: Listing, notebook_names: Sequence[str]) -> bool:
    system, _ = lms.recognise(listing.entries)
    if system or any(map(lms.is_lms_name, listing.entries)):
        return True
    notebooks, bundles = _notebooks_and_bundles(listing)
    most_of_one_student = 2 if len(notebook_names) == 1 else 2 * len(notebook_names) + 2
    is_many = len(bundles) > 1 or len(notebooks) > most_of_one_student
    return is_many and not _is_one_students(listing, notebook_names)


def _is_one_students(listing: Listing, notebook_names: Sequence[str]) -> bool:
    """Tell whether the course's notebooks lie loose under their own names, with little else."""
    if _SIGN_OF_OTTERS_EXPORT in listing.entries:
        return True
    notebooks, bundles = _notebooks_and_bundles(listing)
    stems = [_SIGN_OF_A_COPY.sub("", without_suffix(name)) for name in notebooks]
    course_notebooks = set(stems) & set(notebook_names)
    other_count = len(bundles) + sum(stem not in course_notebooks for stem in stems)
    return other_count < min(len(course_notebooks), 2)


def _notebooks_and_bundles(listing: Listing) -> tuple[list[str], list[str]]:
    """Name the loose notebooks, and the folders and archives that could be a student's."""
    names = [
        name
        for name, files in listing.entries.items()
        if any(UPLOAD_SUFFIX.search(file.parts[-1]) for file in files if not file.is_hidden)
        and (listing.has_files_under(name) or not _BY_PRODUCT.match(name))
    ]
    notebooks = [
        name for name in names if ".ipynb" in name.lower() and not listing.has_files_under(name)
    ]
    return notebooks, [name for name in names if name not in notebooks]
