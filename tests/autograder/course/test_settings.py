import pytest

from autograder.course.settings.toml_file import CourseFile

TOP = 'title = """\n[problems]\nseed = 1"""\n# seed = 2\nseed = 3\n\n'
DEADLINE = "\n# When.\n[deadline]\ndue = 1\n"
# Each follows TOP, so it starts on line 7. Then the lines of the problems, of b, and of b's tracks.
LAYOUTS = {
    "lines": ("[problems]\na = { tracks = [] }\n\n# B.\nb = { tracks = [] }\n", 7, 11, 11),
    "no final newline": ("[problems]\na = { tracks = [] }\nb = { tracks = [] }", 7, 9, 9),
    "long list": (
        "[problems]\na.tracks = [\n  'b',\n]\nb.counts = true\nb.tracks = []\n",
        7,
        11,
        12,
    ),
    "sub-tables": ("[problems.a]\ntracks = []\n[problems.b]\n\ntracks = []\n" + DEADLINE, 7, 9, 11),
    "one sub-table": ("[problems.b]\ntracks = []\n" + DEADLINE, 7, 7, 8),
    "split": (f"[problems]\na = {{}}\n{DEADLINE}[problems.b]\ntracks = []\n", 7, 13, 14),
    "dotted": ("problems.a.tracks = []\nproblems.b.tracks = []\n" + DEADLINE, 7, 8, 8),
    "inline": ("problems = { a = { tracks = [\n] }, b = { tracks = [] } }\n", 7, 8, 8),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_a_setting_is_found_on_its_line(tmp_path, layout, newline):
    text, *lines = layout
    (tmp_path / "course.toml").write_text(TOP + text, encoding="utf-8-sig", newline=newline)
    keys = [("seed",), ("problems",), ("problems", "b"), ("problems", "b", "tracks")]
    assert list(map(CourseFile(tmp_path).line_of, keys)) == [5, *lines]
