import pytest

from course_utils.files import write_all_whole, write_whole


def test_a_file_is_replaced_and_no_draft_is_left(tmp_path):
    file = tmp_path / "grades.csv"
    write_whole(file, b"old")
    write_whole(file, b"new")
    assert file.read_bytes() == b"new"
    assert list(tmp_path.iterdir()) == [file]


def test_one_file_that_cannot_be_drafted_changes_none_and_is_named(tmp_path):
    first, second = tmp_path / "grades.csv", tmp_path / "absent" / "marks.csv"
    first.write_bytes(b"old")
    with pytest.raises(FileNotFoundError) as raised:
        write_all_whole({first: b"new", second: b"new"})
    assert raised.value.filename == str(second)
    assert first.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [first]
