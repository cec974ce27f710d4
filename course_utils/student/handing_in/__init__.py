"""Write what a student hands in, and tell them what the grader will make of it.

`gathering` chooses the files, and `zipping` packs them. Then `rehearsal` grades that zip with the
public tests, `notebook_report` words the results, `corrections` names what is out of date, and
`printing` writes the page of written answers.
"""

# ruff: noqa: E402
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from course_utils.student.reloading import forget_replaced_modules

# The kernel's own `course_utils` may be from a release that does not do this.
forget_replaced_modules(but=__name__)

from course_utils.notebook_file.answered import unanswered
from course_utils.notebook_file.manifest import HAND_IN_FILE, Manifest, homework_folder
from course_utils.student.handing_in.corrections import missing_corrections
from course_utils.student.handing_in.gathering import Chosen, choose
from course_utils.student.handing_in.notebook_report import failing, notebook_report
from course_utils.student.handing_in.printing import write_page
from course_utils.student.handing_in.rehearsal import Rehearsal, rehearse
from course_utils.student.handing_in.zipping import on_earlier_zip, write_zip

Say = Callable[[str], None]


def hand_in(track: str | int = "") -> None:
    """Write hand_in.zip with all of your work, and name each question that will lose marks.

    With your track, such as "154", it also tells you of notebooks that you have not started.
    It also writes written_answers.html, for a browser to print as a PDF.
    """
    print(report_and_zip(str(track), homework_folder(), partial(print, flush=True))[0])


def report_and_zip(track: str, homework: Path, say: Say = lambda _: None) -> tuple[str, bool]:
    """Write what is handed in. Return a report, and whether a zip was written.

    `say` is told of the progress meanwhile.
    """
    manifest = Manifest.read(homework)
    # Colab's checks are unpacked in a folder of their own, away from the student's files.
    folder = Path.cwd() if manifest.is_on_colab else homework
    found, lines = choose(folder, homework, manifest)
    required = _required_notebooks(manifest, track)
    chosen = {name: c for name, c in found.items() if c.holds_work or name in required}
    if not chosen:
        return "\n".join(
            [*lines, f"No notebook was found in {folder}, so no zip was written."]
        ), False
    archive = folder / HAND_IN_FILE
    try:
        earlier_zip = write_zip(archive, folder, list(chosen.values()))
    except OSError as error:
        remedy = "Close any program that has it open, see that the disk has room, and try again."
        return f"{archive} was NOT written: {error}. {remedy}", False

    out_of_date = list(missing_corrections(folder, chosen.values()))
    say(f"Zipped {len(chosen)} of your notebooks. Running them as the grader will:")
    rehearsal = rehearse(homework, archive, lambda name, n: say(f"  {n} of {len(chosen)}: {name}"))
    for outline in manifest.notebooks:
        if own := chosen.get(outline.name):
            lines += ["", *notebook_report(own, rehearsal, outline.name not in manifest.uncounted)]
        elif outline.name in required:
            lines += ["", f"{outline.name}: NOT FOUND in {folder}"]
    lines += ["", *_on_tracks(manifest, track, chosen, required), *_on_rehearsal(rehearsal)]
    lines += _totals(manifest, chosen, required, rehearsal)
    lines += out_of_date
    if earlier_zip:
        lines += on_earlier_zip(earlier_zip, manifest.notebooks, chosen)
    lines.append(f"Wrote {archive}. Upload that file.")
    lines.append(
        "It holds your work as of the times above. If one is old, save and run this again."
    )

    printed = [o for o in manifest.notebooks if o.name in chosen or o.name in required]
    if not manifest.is_on_colab and any(q.kind == "written" for o in printed for q in o.questions):
        cells = {name: own.saved.cells for name, own in chosen.items()}
        lines += ["", *write_page(folder, replace(manifest, notebooks=tuple(printed)), cells)]
    return "\n".join(lines), True


def _required_notebooks(manifest: Manifest, track: str) -> set[str]:
    """Name the notebooks of this track or, if it is not known, those that every track has."""
    tracks = [manifest.tracks[track]] if track in manifest.tracks else manifest.tracks.values()
    names = {outline.name for outline in manifest.notebooks}
    return names.intersection(*tracks) or names


def _on_tracks(
    manifest: Manifest, track: str, chosen: dict[str, Chosen], required: set[str]
) -> Iterator[str]:
    if track in manifest.tracks:
        if beyond := [name for name in chosen if name not in required]:
            yield f"Not in track {track}, but in the zip for the work in it: {', '.join(beyond)}."
        return
    if track and manifest.tracks:
        known = " and ".join(manifest.tracks)
        yield f"WARNING: there is no track {track}, only {known}. All of your work is in the zip."
    for name, notebooks in manifest.tracks.items():
        if lacking := [n for n in notebooks if n not in chosen and n not in required]:
            yield f"If you are in track {name}, you have still to start {', '.join(lacking)}."


def _on_rehearsal(rehearsal: Rehearsal) -> Iterator[str]:
    for name in rehearsal.changed_files:
        yield (
            f"WARNING: {name} is not as you received it, and the grader uses the original. Rename "
            "yours, take the original from the homework's latest zip, and run this again."
        )
    if rehearsal.failure:
        yield (
            f"WARNING: not every notebook was run as the grader will ({rehearsal.failure}). The "
            "zip is complete all the same. In each notebook, restart the kernel, run all cells "
            "and look over the checks."
        )


def _totals(
    manifest: Manifest, chosen: dict[str, Chosen], required: set[str], rehearsal: Rehearsal
) -> Iterator[str]:
    blank, lost = 0, []
    for outline in manifest.notebooks:
        own = chosen.get(outline.name)
        if (own or outline.name in required) and outline.name not in manifest.uncounted:
            missing = unanswered(own.saved.cells if own else [], outline)
            blank += sum(question.use == "graded" for question in missing)
            lost += [q.id for q in failing(own, rehearsal) if q.counts] if own else []
    if blank:
        yield f"WARNING: unanswered questions that count: {blank}."
    if lost:
        yield f"WARNING: answers that will lose marks: {', '.join(lost)}."
    for name, refusal in rehearsal.refusals.items():
        yield f"WARNING: {name} cannot be graded. {refusal}"
    if rehearsal.results:
        yield "These were the public tests. Hidden tests try more inputs, and mark the choices."
