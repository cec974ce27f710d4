"""Make the new contents of each notebook in a student's folder, and say what has changed."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from course_utils.notebook_file import markers
from course_utils.notebook_file.answered import unanswered
from course_utils.notebook_file.as_released import released_fingerprints
from course_utils.notebook_file.copies import identify
from course_utils.notebook_file.folder import notebook_paths
from course_utils.notebook_file.label import LABEL_KEY
from course_utils.notebook_file.locating import declared
from course_utils.notebook_file.manifest import CHECKS_FOLDER, MANIFEST_FILE, Manifest, Outline
from course_utils.notebook_file.reading import Unreadable, read_cells, read_document, stored_cells
from course_utils.notebook_file.releases import Release, versions_of
from course_utils.notebook_file.versions import STAMP_KEY, corrected_stubs, possible_versions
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
    outlines = {outline.name: outline for outline in (_START_PAGE, *outlines_in(release))}
    known = {outline.name: outline for outline in Manifest.read(folder).notebooks}
    known = {outline.name: outline for outline in outlines_in(release)} | known
    result, present = NewNotebooks(), set()
    for path in notebook_paths(folder):
        file = path.relative_to(folder).as_posix()
        try:
            data = path.read_bytes()
            cells = read_cells(data)
        except (Unreadable, OSError):
            result.report.append(f"WARNING: {file} cannot be read, so it is left as it is.")
            continue
        is_start_page = (declared(cells) or ("",))[0] == _START_PAGE.name
        found = [_START_PAGE] if is_start_page else identify(cells, list(known.values()))
        # A correction that a browser unzipped into the folder has every notebook.
        if path.parent == folder or not (path.parent / MANIFEST_FILE).is_file():
            present |= {outline.name for outline in found}
        if len(found) > 1:
            result.report.append(
                f"WARNING: {file} joins several notebooks, so it is left as it is."
            )
        elif found and found[0].name not in outlines:
            result.report.append(f"{file} is no longer part of the homework, and is left as it is.")
        elif found:
            outline, result.as_read[file] = outlines[found[0].name], data
            result.files[file], merged = _merged_file(data, outline, folder, release, taken)
            if changes := list(_changes(merged, found[0], folder, release)):
                result.report += [f"{file}:", *(f"    {line}" for line in changes)]
            elif [c.source for c in read_cells(result.files[file])] != [c.source for c in cells]:
                result.report.append(f"{file}: only the text or code around the questions is new.")
    for name, outline in outlines.items():
        file = f"{name}.ipynb"
        if name not in present and not (folder / file).exists():
            result.files[file], _ = _merged_file(release[file], outline, folder, release, taken)
            result.report.append(f"{file} is new in this folder.")
    return result


def _merged_file(
    data: bytes, outline: Outline, folder: Path, release: dict[str, bytes], taken: list[Release]
) -> tuple[bytes, Merged]:
    document, new = read_document(data), read_document(release[f"{outline.name}.ipynb"])
    versions = versions_of(outline.name, folder, taken)
    possible = possible_versions(document, versions)
    blank = unanswered(read_cells(data), outline)
    background = Background(
        [*possible, versions[-1]],
        answered={question.id for question in outline.questions if question not in blank},
        corrected_stubs=corrected_stubs(possible, versions[-1]),
        is_unrecorded=len(versions) == 1 and not released_fingerprints(folder, outline.name),
    )
    old_cells, colab = stored_cells(document), ColabParts.of(release)
    if colab.is_in(old_cells):
        released = {cell for version in versions for cell in version.cells}
        merged = merge(colab.taken_off(old_cells, released), stored_cells(new), background)
        merged.cells = colab.put_on(merged.cells, outline.name, release)
    else:
        merged = merge(old_cells, stored_cells(new), background)

    metadata = dict(document.get("metadata") or new["metadata"])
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
