import base64
import io
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest

from autograder.course.problem.loading import load_problem
from autograder.course.settings.config import read_course
from autograder.gradebook.store.answers import cells_of_answer
from autograder.grading.answers import answers_in
from autograder.release.assigning import assign
from autograder.release.colab import colab_notebook
from autograder.release.description import release_file
from autograder.release.packing import course_utils_files, write_files, zip_bytes
from autograder.release.student_folder import manifest_of, student_files
from course_utils.engine.runner.misplaced import doubts_of_written
from course_utils.engine.runner.notebook_run import grade_notebook
from course_utils.engine.sandbox.limits import Limits
from course_utils.notebook_file.as_released import id_prefix
from course_utils.notebook_file.label import LABEL_KEY, read_label
from course_utils.notebook_file.locating import written_answer
from course_utils.notebook_file.manifest import Manifest
from course_utils.notebook_file.markers import PACKED_FILES, PLACEHOLDER, WRITTEN_END, prompt_end
from course_utils.notebook_file.reading import Cell, read_cells
from course_utils.student import handing_in, updating
from course_utils.student.handing_in.public_grading import PublicGrading
from course_utils.student.updating import report_and_update
from tests.support import RIGHT, TOY, add_settings, solved

NOTEBOOK = "1_spread.ipynb"
LIBRARYS_PACKAGE = re.compile(r"course_utils/\w+/")
CORRECTIONS = [
    ("notebook.py", "# # Spread", "# # Spread and centre"),
    ("notebook.py", "Subtract the mean.", "Take away the mean."),
    ("notebook.py", "That is all.", "That is everything."),
    ("notebook.py", "np.arange(3.0)", "np.arange(4.0)"),
    ("reference.py", "(low, high).", "(low, high), CORRECTED."),
    ("checks.py", "Code(PUBLIC, hidden, p", 'Code(Cases("few", [call([5.0, 1.0])]), hidden, p'),
]


def release_of(folder):
    course = read_course(folder)
    return student_files(course, [assign(load_problem(e), course.seed) for e in course.entries])


@pytest.fixture(scope="module")
def whole_correction(tmp_path_factory):
    """The toy course with new text, a new stub and a new test, and one question off."""
    course = shutil.copytree(TOY, tmp_path_factory.mktemp("corrected") / "course")
    for file, old, new in CORRECTIONS:
        text = (path := next(course.glob(f"p1*/{file}"))).read_text()
        assert old in text
        path.write_text(text.replace(old, new))
    add_settings(course, '[questions]\nrobust_centre = { use = "off" }')
    return release_of(course) | {"course_utils/added.py": b""}


@pytest.fixture(scope="module")
def whole_original(toy):
    return student_files(read_course(TOY), toy)


@pytest.fixture
def whole_library():
    """Ask for this to run a folder's own code. Copying the library takes most of a test's time."""


def trimmed(release, request):
    if "whole_library" in request.fixturenames:
        return release
    return {name: data for name, data in release.items() if not LIBRARYS_PACKAGE.match(name)}


@pytest.fixture
def original(whole_original, request):
    return trimmed(whole_original, request)


@pytest.fixture
def corrected(whole_correction, request):
    return trimmed(whole_correction, request)


@pytest.fixture
def folder(tmp_path, toy, original, corrected):
    """A student's folder in mid-work, with a cell of their own after every cell."""
    notebook = solved(toy[0], spread=stub_of(toy, "spread"))
    own = (nbformat.v4.new_code_cell(f"mine_{n} = {n}") for n in itertools.count())
    notebook["cells"] = [cell for given in notebook["cells"] for cell in (given, next(own))]
    files = original | {NOTEBOOK: json.dumps(notebook).encode()}
    write_files(tmp_path / "work", files | {"new.zip": zip_bytes(corrected)})
    return tmp_path / "work"


def stub_of(toy, question):
    return next(c.source for c in toy[0].student_notebook.cells if c.id == f"{question}-answer")


def cells_in(folder):
    return read_cells((folder / NOTEBOOK).read_bytes())


def own_work(folder):
    sources = (cell.source for cell in cells_in(folder))
    return [source for source in sources if source.startswith("mine_") or source in RIGHT.values()]


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_the_new_text_and_checks_arrive_and_all_work_stays(folder, corrected, toy_suites, confined):
    before, work = contents(folder), own_work(folder)
    proof = written_answer(cells_in(folder), "zero_sum_proof")
    report, is_done = report_and_update("new.zip", folder)
    assert is_done
    assert own_work(folder) == work
    assert written_answer(cells_in(folder), "zero_sum_proof") == proof
    nbformat.validate(nbformat.read(folder / NOTEBOOK, 4))

    given = [cell.source for cell in read_cells(corrected[NOTEBOOK]) if "-answer" not in cell.id]
    kept = [c.source for c in cells_in(folder) if c.source not in work and "-answer" not in c.id]
    assert [text for text in kept if "taken out" not in text] == given
    assert "CORRECTED" in next(c.source for c in cells_in(folder) if c.id == "spread-answer")
    support = {name: data for name, data in corrected.items() if not name.endswith(".ipynb")}
    assert support.items() <= contents(folder).items()

    (backup,) = (folder / "before_update").iterdir()
    assert contents(backup).items() <= before.items()
    assert NOTEBOOK in contents(backup)
    for line in (
        "read them again: centre\n",
        "a new check: spread\n",
        "taken out: robust_centre\n",
    ):
        assert line in report
    marks = grade_notebook(cells_in(folder), toy_suites[0], confined, Limits())
    assert [m.question for m in marks if m.status == "correct"][:2] == ["centre", "coin_variance"]
    assert "up to date already" in report_and_update("new.zip", folder)[0]


def edit(folder, change):
    notebook = json.loads((folder / NOTEBOOK).read_text())
    for cell in notebook["cells"]:
        change(cell)
    (folder / NOTEBOOK).write_text(json.dumps(notebook))


def test_what_was_typed_into_the_courses_own_cells_stays(folder):
    edit(folder, lambda cell: cell.update(source=f"{cell['source']}\n# note {cell['id']}"))
    typed = [cell.source for cell in cells_in(folder)]
    report, _ = report_and_update("new.zip", folder)
    assert [cell.source for cell in cells_in(folder) if "# note" in cell.source] == typed
    assert "spread now starts from this code" in report


@pytest.mark.parametrize("is_kept_in_metadata", [False, True])
def test_an_editor_that_drops_ids_costs_no_answer(folder, is_kept_in_metadata):
    def drop_id(cell):
        dropped = cell.pop("id")
        cell["metadata"] = {"id": dropped} if is_kept_in_metadata else {}

    edit(folder, drop_id)
    work = own_work(folder)
    report_and_update("new.zip", folder)
    assert own_work(folder) == work
    for answer in ("def centre", "def spread", "the answer to centre follows"):
        assert sum(answer in cell.source for cell in cells_in(folder)) == 1


def code_to_take(name, folder):
    before = contents(folder)
    report, is_done = report_and_update(name, folder)
    assert not is_done
    assert "would undo a correction" in report
    assert contents(folder) == before
    return re.search(r"--instead-of (\w+)", report)[1]


def test_a_question_that_comes_back_is_listed_as_new(folder, original):
    report_and_update("new.zip", folder)
    (folder / "first.zip").write_bytes(zip_bytes(original))
    report, _ = report_and_update("first.zip", folder, code_to_take("first.zip", folder))
    assert "new questions: robust_centre" in report
    assert not any("taken out" in cell.source for cell in cells_in(folder))
    choices = [cell.source for cell in cells_in(folder) if "robust_centre =" in cell.source]
    assert choices == [RIGHT["robust_centre"]]


def test_a_zip_that_was_unpacked_or_zipped_again_will_do(folder, corrected, tmp_path):
    write_files(tmp_path / "unpacked", corrected)
    assert report_and_update(tmp_path / "unpacked", folder)[1]
    again = {f"student/{name}": data for name, data in corrected.items()}
    again |= {"student/../outside.txt": b"", "student/.DS_Store": b""}
    (folder / "again.zip").write_bytes(zip_bytes(again))
    assert "up to date already" in report_and_update("again.zip", folder)[0]


def wrong_zips(release):
    other = release["checks/course.json"].replace(b"1_spread", b"a").replace(b"2_signs", b"b")
    yield "cannot be read as a zip", zip_bytes(release)[:5000]
    yield "is not a homework", zip_bytes({NOTEBOOK: release[NOTEBOOK]})
    yield "is another homework", zip_bytes(release | {"checks/course.json": other})
    yield "lacks 2_signs", zip_bytes({n: d for n, d in release.items() if n != "2_signs.ipynb"})
    yield "is older", zip_bytes({n: d for n, d in release.items() if "release.json" not in n})
    yield "is cut short", zip_bytes(release | {NOTEBOOK: b"{"})


def test_a_wrong_zip_changes_nothing(folder, corrected, tmp_path):
    before = contents(folder)
    assert "There is no file" in report_and_update("wrong.zip", folder)[0]
    for reason, data in wrong_zips(corrected):
        (tmp_path / "wrong.zip").write_bytes(data)
        report, is_done = report_and_update(tmp_path / "wrong.zip", folder)
        assert reason in report
        assert not is_done
    assert contents(folder) == before


class Killed(BaseException):
    pass


def test_a_kill_at_any_move_loses_nothing_and_a_second_try_finishes(folder, tmp_path, monkeypatch):
    def finished(copy):
        assert report_and_update("new.zip", copy)[1]
        files = {n: d for n, d in contents(copy).items() if not n.startswith("before_update")}
        return files | {NOTEBOOK: [cell.source for cell in cells_in(copy)]}

    expected, work = finished(shutil.copytree(folder, tmp_path / "whole")), own_work(folder)
    for allowed in itertools.count():
        copy, moves = shutil.copytree(folder, tmp_path / str(allowed)), itertools.count()

        def move(path, target, moves=moves, allowed=allowed):
            if next(moves) >= allowed:
                raise Killed
            shutil.move(path, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", move)
            patch.setattr(Path, "rename", move)
            try:
                report_and_update("new.zip", copy)
                break
            except Killed:
                assert own_work(copy) == work
        assert finished(copy) == expected
    assert allowed > 5


@pytest.mark.usefixtures("whole_library")
@pytest.mark.parametrize("way", ["terminal", "start page"])
def test_after_a_kill_between_the_librarys_two_renames_a_rerun_finishes(folder, monkeypatch, way):
    def rename(path, target, really=Path.rename):
        if Path(target) == folder / "course_utils":
            raise Killed
        really(path, target)

    work = own_work(folder)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Path, "rename", rename)
        report_and_update("new.zip", folder)
    assert not (folder / "course_utils").exists()
    call = ["-c", "import course_utils; course_utils.update('new.zip')"]
    arguments = ["-m", "course_utils", "--update", "new.zip"] if way == "terminal" else call
    run = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    assert "up to date already" in run.stdout, run.stderr
    assert (folder / "course_utils" / "added.py").exists()
    assert not (folder / "course_utils.py").exists()
    assert own_work(folder) == work


@pytest.mark.usefixtures("whole_library")
def test_a_kernel_that_outlives_an_update_hands_in_with_the_new_library(folder, corrected):
    added = {
        "course_utils/notebook_file/markers.py": b"NEW = 'new'.upper",
        "course_utils/student/handing_in/__init__.py": (
            b"from ...notebook_file.markers import NEW as hand_in"
        ),
    }
    changes = {name: corrected[name] + line for name, line in added.items()}
    (folder / "new.zip").write_bytes(zip_bytes(corrected | changes))
    calls = "import course_utils as c; c.hand_in; c.update('new.zip'); print(c.hand_in())"
    run = subprocess.run([sys.executable, "-c", calls], cwd=folder, capture_output=True, text=True)
    assert run.stdout.endswith("NEW\n"), run.stderr


@pytest.fixture
def hand_in(monkeypatch):
    monkeypatch.setattr(handing_in, "grade_with_public_tests", lambda *_: PublicGrading())
    return lambda folder: handing_in.report_and_zip("", folder)[0]


def test_an_open_notebook_is_saved_over_the_update_as_it_advises(folder, hand_in):
    in_editor = json.loads((folder / NOTEBOOK).read_text())
    in_editor["cells"].append(nbformat.v4.new_code_cell("mine_unsaved = 1"))
    assert "it has not taken new.zip" in hand_in(folder)
    report, _ = report_and_update("new.zip", folder)
    assert "Save it, and choose Overwrite" in report
    updated = [cell.source for cell in cells_in(folder)]
    assert "out of date" not in hand_in(folder)

    (folder / NOTEBOOK).write_text(json.dumps(in_editor))
    assert f"{NOTEBOOK} is out of date" in hand_in(folder)
    report_and_update("new.zip", folder)
    assert [cell.source for cell in cells_in(folder)] == [*updated, "mine_unsaved = 1"]
    assert "out of date" not in hand_in(folder)


def test_a_save_while_the_update_runs_is_not_written_over(folder, monkeypatch):
    def saving_first(*arguments, replace_files=updating.replace_files):
        edit(folder, lambda cell: cell.update(source=cell["source"].replace("mine_0", "mine_new")))
        return replace_files(*arguments)

    monkeypatch.setattr(updating, "replace_files", saving_first)
    report, is_done = report_and_update("new.zip", folder)
    assert not is_done
    assert "was saved while it ran" in report
    assert "mine_new = 0" in own_work(folder)


ID_EDITORS = {
    "keeps": lambda cell: None,
    "drops": lambda cell: cell.pop("id"),
    "renumbers": lambda cell: cell.update(id=f"cell{id(cell)}"),
}


@pytest.mark.parametrize("editor", ID_EDITORS)
@pytest.mark.parametrize("place", [3, 11, 12, 25, 99])
@pytest.mark.parametrize("question", ["centre", "robust_centre"])
def test_a_students_copy_of_a_check_stays(folder, question, place, editor):
    check = f'grader.check("{question}")'
    notebook = json.loads((folder / NOTEBOOK).read_text())
    notebook["cells"].insert(place, nbformat.v4.new_code_cell(check))
    (folder / NOTEBOOK).write_text(json.dumps(notebook))
    for _ in range(2):
        edit(folder, ID_EDITORS[editor])
        assert report_and_update("new.zip", folder)[1]
        # The course's own check goes with robust_centre.
        expected = 2 if question == "centre" else 1
        assert [cell.source for cell in cells_in(folder)].count(check) == expected


@pytest.mark.parametrize("editor", ID_EDITORS)
def test_a_corrected_stub_is_shown_beside_the_answer(folder, toy, editor, toy_suites):
    (folder / NOTEBOOK).write_text(json.dumps(solved(toy[0])))
    edit(folder, ID_EDITORS[editor])
    assert "CORRECTED" in report_and_update("new.zip", folder)[0]
    assert "up to date already" in report_and_update("new.zip", folder)[0]
    note, answer = (cell for cell in cells_in(folder) if "def spread" in cell.source)
    assert "CORRECTED" in note.source
    assert note.kind == "markdown"
    assert toy_suites[0].released(note)
    assert answer.source == RIGHT["spread"]
    for_the_ta = answers_in(cells_in(folder), toy_suites[0].outline)[1]
    assert [cell.source for cell in cells_of_answer(for_the_ta.content)] == [RIGHT["spread"]]


def with_changes(release, changes, folder):
    files = release | changes
    del files["course_utils/release.json"]
    return zip_bytes(files | release_file(Manifest.read(folder), files))


def test_an_earlier_zip_is_refused_until_the_student_confirms_it(folder, original):
    (folder / "student.zip").write_bytes(zip_bytes(original))
    report_and_update("new.zip", folder)
    shutil.rmtree(folder / "before_update")
    code = code_to_take("student.zip", folder)
    assert report_and_update("student.zip", folder, code)[1]
    assert "Take away" not in (folder / NOTEBOOK).read_text()
    assert "up to date already" in report_and_update("student.zip", folder, code)[0]


def test_a_skipped_correction_does_not_undo_the_later_one(folder, corrected):
    later = with_changes(corrected, {"for_students/data.csv": b"2", "README.md": b"new"}, folder)
    skipped = with_changes(corrected, {"for_students/data.csv": b"2"}, folder)
    # An instructor who goes back, and changes anything else, makes a release like any other.
    back = with_changes(corrected, {"for_students/data.csv": b"3"}, folder)
    write_files(folder, {"later.zip": later, "skipped.zip": skipped, "back.zip": back})
    report_and_update("new.zip", folder)
    assert report_and_update("later.zip", folder)[1]
    code = code_to_take("skipped.zip", folder)
    assert report_and_update("back.zip", folder)[1]
    assert not report_and_update("skipped.zip", folder, code)[1]


def test_every_notebook_gets_the_new_label(folder, corrected):
    label = {"title": "New", "edition": "core", "is_shipped": False}
    notebook = json.loads(corrected["2_signs.ipynb"])
    notebook["metadata"][LABEL_KEY] = label
    labelled = corrected | {"2_signs.ipynb": json.dumps(notebook).encode()}
    (folder / "new.zip").write_bytes(zip_bytes(labelled))
    report_and_update("new.zip", folder)
    assert vars(read_label((folder / "2_signs.ipynb").read_bytes())) == label


@pytest.mark.usefixtures("whole_library")
@pytest.mark.parametrize("first_cell", ["untouched", "typed in", "lost"])
def test_a_colab_file_still_runs_alone_with_the_new_checks(
    folder, toy, original, corrected, tmp_path, first_cell
):
    given = colab_notebook(toy[0], manifest_of(read_course(TOY), toy), original)
    cells = [cell | {"source": "".join(cell["source"])} for cell in json.loads(given)["cells"]]
    for cell in cells:
        cell["source"] = RIGHT.get(cell.pop("id").removesuffix("-answer"), cell["source"])
    cells[0]["source"] += "\nmine_first = 1" * (first_cell == "typed in")
    download = {"cells": cells[first_cell == "lost" :], "metadata": {}, "nbformat_minor": 0}
    (folder / NOTEBOOK).write_text(json.dumps(download))
    work = own_work(folder)
    report_and_update("new.zip", folder)
    assert "up to date already" in report_and_update("new.zip", folder)[0]

    notebook = nbformat.read(folder / NOTEBOOK, 4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert own_work(folder) == work
    assert ("mine_first" in text) == (first_cell == "typed in")
    assert "Take away the mean" in text
    assert text.count("To hand in from Colab") == 1
    assert "Before you leave" not in text
    assert all(cell.metadata.id == cell.id for cell in notebook.cells)
    (packed,) = PACKED_FILES.findall(text)
    check = "checks/1_spread/spread.py"
    assert zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))).read(check) == corrected[check]
    (tmp_path / "alone.py").write_text(
        f"{notebook.cells[0].source}\nfrom course_utils.notebook_file import manifest\n"
        "from course_utils.student.folder import STUDENT_FOLDER\n"
        "assert manifest.Manifest.read(STUDENT_FOLDER).is_on_colab"
    )
    temporary = os.environ | {"TMPDIR": str(tmp_path)}
    subprocess.run([sys.executable, "-IS", "alone.py"], cwd=tmp_path, env=temporary, check=True)


def test_a_colab_file_holds_all_of_the_librarys_code_and_no_unused_asset(toy, whole_original):
    unused_figures = {"course_utils/demos/of_another_problem.py": b""}
    manifest = manifest_of(read_course(TOY), toy)
    notebook = colab_notebook(toy[0], manifest, whole_original | unused_figures)
    (packed,) = PACKED_FILES.findall("".join(json.loads(notebook)["cells"][0]["source"]))
    names = set(zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))).namelist())
    left_out = course_utils_files().keys() - names
    assert {Path(name).suffix for name in left_out} == {".csv", ".woff2"}
    assert names.isdisjoint(unused_figures)


@pytest.fixture
def with_unpacked_zip(folder, corrected):
    """The browser has unpacked the correction, and the student has moved that in."""
    (folder / "new.zip").unlink()
    write_files(folder / "student 2", corrected)
    return folder


def test_an_unpacked_zip_in_the_folder_is_a_correction_and_no_work(with_unpacked_zip, hand_in):
    report = hand_in(with_unpacked_zip)
    assert "left out" not in report
    assert "it has not taken student 2." in report
    report_and_update("student 2", with_unpacked_zip)
    assert "out of date" not in hand_in(with_unpacked_zip)


def test_an_unpacked_zip_with_a_later_kind_of_record_stops_no_hand_in(with_unpacked_zip, hand_in):
    record = with_unpacked_zip / "student 2" / "checks" / "1_spread" / "as_released.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"later": 1}))
    assert "Upload that file" in hand_in(with_unpacked_zip)


def test_an_unpacked_zip_in_the_folder_gives_a_missing_notebook(with_unpacked_zip):
    (with_unpacked_zip / "2_signs.ipynb").unlink()
    assert "2_signs.ipynb is new" in report_and_update("student 2", with_unpacked_zip)[0]
    assert (with_unpacked_zip / "2_signs.ipynb").exists()


@pytest.mark.parametrize("place", ["above", "below"])
@pytest.mark.parametrize("proof", ["They cancel.", PLACEHOLDER])
def test_an_answer_to_a_withdrawn_question_raises_no_doubt(folder, toy, toy_suites, place, proof):
    notebook = solved(toy[0], zero_sum_proof=proof)
    ids = [cell["id"] for cell in notebook["cells"]]
    start = ids.index("zero_sum_proof-answer") + (1 if place == "below" else -1)
    texts = {"essay": f"{WRITTEN_END} Why? {prompt_end('essay')}", "essay-answer": "My essay. " * 9}
    notebook["cells"][start:start] = [
        nbformat.v4.new_markdown_cell(text, id=id_prefix(text) + "1" if name == "essay" else name)
        for name, text in texts.items()
    ]
    (folder / NOTEBOOK).write_text(json.dumps(notebook))
    assert "essay" in report_and_update("new.zip", folder)[0]
    cells, suite = cells_in(folder), toy_suites[0]
    question = suite.outline.questions[-1]
    assert any("My essay" in cell.source for cell in cells)
    assert doubts_of_written(question, cells, suite) == []

    if proof == PLACEHOLDER:
        below_essay = [cell.id for cell in cells].index("essay-answer") + 1
        cells.insert(below_essay, Cell("markdown", "My proof, in the wrong place."))
        assert len(doubts_of_written(question, cells, suite)) == 1


def test_the_note_of_a_corrected_stub_is_no_part_of_a_written_answer(folder, toy_copy):
    source, text = toy_copy / "p1_spread" / "notebook.py", '# %% [markdown] tags=["answer"]'
    source.write_text(source.read_text().replace(text, f'# %% tags=["answer"]\nprint(0)\n\n{text}'))
    (folder / "new.zip").write_bytes(zip_bytes(release_of(toy_copy)))
    proof = written_answer(cells_in(folder), "zero_sum_proof")
    assert "zero_sum_proof now starts from" in report_and_update("new.zip", folder)[0]
    assert written_answer(cells_in(folder), "zero_sum_proof") == proof


def test_a_new_question_does_not_draw_later_cells_into_a_written_answer(folder, toy_copy):
    source = toy_copy / "p1_spread" / "notebook.py"
    text, closing = source.read_text(), "# %% [markdown]\n# That is all."
    last = text[text.index('# %% [markdown] question="zero_sum_proof"') : text.index(closing)]
    source.write_text(text.replace(closing, last.replace("zero_sum_proof", "second") + closing))
    (folder / "new.zip").write_bytes(zip_bytes(release_of(toy_copy)))
    proof, work = written_answer(cells_in(folder), "zero_sum_proof"), own_work(folder)
    assert "new questions: second" in report_and_update("new.zip", folder)[0]
    assert written_answer(cells_in(folder), "zero_sum_proof") == proof
    assert own_work(folder) == work
    assert "up to date already" in report_and_update("new.zip", folder)[0]
