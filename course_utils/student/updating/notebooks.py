"""Make the new contents of each notebook in a student's folder, and say what has changed."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from course_utils.notebook_file import markers
from course_utils.notebook_file.answered import unanswered
from course_utils.notebook_file.as_released import released_fingerprints
from course_utils.notebook_file.copies import identify
from course_utils.notebook_file.label import LABEL_KEY
from course_utils.notebook_file.locating import is_start_page
from course_utils.notebook_file.manifest import CHECKS_FOLDER, MANIFEST_FILE, Manifest, Outline
from course_utils.notebook_file.reading import (
    Unreadable,
    metadata_of,
    read_cells,
    read_document,
    stored_cells,
)
from course_utils.student.folder import notebook_paths
from course_utils.student.notebook_versions import STAMP_KEY, corrected_stubs, possible_versions
from course_utils.student.releases import Release, versions_of
from course_utils.student.updating.colab import ColabParts
from course_utils.student.updating.merging import Background, Merged, merge
from course_utils.student.updating.new_release import outlines_in
from course_utils.student.updating.replacing import differing

_START_PAGE = Outline(markers.START_PAGE, "", ())


@dataclass
class NewNotebooks:
    # By their paths in the folder: the notebooks to write, and what they were made from.
    files: dict[str, bytes] = field(default_factory=dict)
    as_read: dict[str, bytes] = field(default_factory=dict)
    report: list[str] = field(default_factory=list)


def new_notebooks(folder: Path, release: dict[str, bytes], taken: list[Release]) -> NewNotebooks:
    """Merge each copy of each notebook with the release, which is the last of `taken`."""
    new_outlines = {outline.name: outline for outline in (_START_PAGE, *outlines_in(release))}
    # A file is recognised by the questions that it had, unless only the release knows its name.
    all_outlines = (*outlines_in(release), *Manifest.read(folder).notebooks)
    old_outlines = list({outline.name: outline for outline in all_outlines}.values())
    notebooks = NewNotebooks()
    report = notebooks.report
    present = set()
    for path in notebook_paths(folder):
        file = path.relative_to(folder).as_posix()
        try:
            data = path.read_bytes()
            cells = read_cells(data)
        except (Unreadable, OSError):
            report.append(f"WARNING: {file} cannot be read, so it is left as it is.")
            continue
        copy_of = [_START_PAGE] if is_start_page(cells) else identify(cells, old_outlines)
        # A correction that a browser unzipped into the folder has every notebook.
        if path.parent == folder or not (path.parent / MANIFEST_FILE).is_file():
            present |= {outline.name for outline in copy_of}
        match copy_of:
            case [_, _, *_]:
                report.append(f"WARNING: {file} joins several notebooks, so it is left as it is.")
            case [old] if old.name not in new_outlines:
                report.append(f"{file} is no longer part of the homework, and is left as it is.")
            case [old]:
                new_data, merged = _merged_file(
                    data, new_outlines[old.name], folder, release, taken
                )
                notebooks.as_read[file] = data
                notebooks.files[file] = new_data
                changes = [f"    {line}" for line in _changes(merged, old, folder, release)]
                if changes:
                    report += [f"{file}:", *changes]
                elif _texts(new_data) != _texts(data):
                    report.append(f"{file}: only the text or code around the questions is new.")
    for name, outline in new_outlines.items():
        file = f"{name}.ipynb"
        if name not in present and not (folder / file).exists():
            notebooks.files[file], _ = _merged_file(release[file], outline, folder, release, taken)
            report.append(f"{file} is new in this folder.")
    return notebooks


def _texts(notebook: bytes) -> list[str]:
    return [cell.source for cell in read_cells(notebook)]


def _merged_file(
    data: bytes, outline: Outline, folder: Path, release: dict[str, bytes], taken: list[Release]
) -> tuple[bytes, Merged]:
    """Merge one notebook's file with the release. Return its new contents, and what changed."""
    document = read_document(data)
    new = read_document(release[f"{outline.name}.ipynb"])
    versions = versions_of(outline.name, folder, taken)
    possible = possible_versions(document, versions)
    blank = unanswered(read_cells(data), outline)
    background = Background(
        [*possible, versions[-1]],
        answered={question.id for question in outline.questions if question not in blank},
        corrected_stubs=corrected_stubs(possible, versions[-1]),
        is_unrecorded=len(versions) == 1 and not released_fingerprints(folder, outline.name),
    )
    old_cells = stored_cells(document)
    colab = ColabParts.of(release)
    if colab.is_in(old_cells):
        released = {cell for version in versions for cell in version.cells}
        merged = merge(colab.taken_off(old_cells, released), stored_cells(new), background)
        merged.cells = colab.put_on(merged.cells, outline.name, release)
    else:
        merged = merge(old_cells, stored_cells(new), background)

    metadata = dict(metadata_of(document) or new["metadata"])
    if LABEL_KEY in new["metadata"]:
        metadata[LABEL_KEY] = new["metadata"][LABEL_KEY]
    if len(versions) > 1:
        metadata[STAMP_KEY] = versions[-1].stamp
    if merged.cells == old_cells and metadata == document.get("metadata"):
        return data, merged
    notebook = new | {"metadata": metadata, "cells": merged.cells}
    return f"{json.dumps(notebook, indent=1)}\n".encode(), merged


def _changes(
    merged: Merged, outline: Outline, folder: Path, release: dict[str, bytes]
) -> Iterator[str]:
    tests = {f"{CHECKS_FOLDER}/{outline.name}/{q.id}.py": q.id for q in outline.questions}
    new_tests = differing(folder, {name: release[name] for name in tests if name in release})
    listed = {
        "reworded, so read them again": merged.reworded,
        "with a new check": [tests[name] for name in new_tests],
        "new questions": merged.added,
        "taken out": merged.withdrawn,
    }
    yield from (f"{label}: {', '.join(ids)}" for label, ids in listed.items() if ids)
    for question, code in merged.starting_code.items():
        yield f"{question} now starts from this code. Your own cell is kept, so compare the two:"
        yield from (f"    {line}" for line in code.splitlines())
