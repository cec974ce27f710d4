import pytest

from autograder.course.settings.config import read_course
from autograder.records.deadline import Deadline
from course_utils.errors import UserError

DEADLINE = Deadline("2026-10-31T23:59:00", "America/Los_Angeles", 10, 15)
TABLE = '\n[deadline]\ndue = 2026-10-31T23:59:00\ntime_zone = "America/Los_Angeles"'
TABLE += "\npercent_per_day = 10\n"


@pytest.mark.parametrize(
    ("time", "extension", "days"),
    [
        ("2026-11-01T07:14:00+00:00", 0, 0),
        ("2026-11-01T07:14:01+00:00", 0, 1),
        ("2026-11-01T07:14:01 UTC", 0, 1),
        ("2026-10-20T10:00:00 PDT", 0, 0),
        # Summer time ends on 1 November, so that day has 25 hours.
        ("2026-11-01T23:59:00 PST", 1, 0),
        ("2026-11-03T09:00:00 PST", 0.5, 2),
        ("2026-11-03T09:00:00 IST", 0, None),
        ("2026-11-03T09:00:00", 0, None),
        ("", 0, None),
    ],
)
def test_days_late(time, extension, days):
    assert DEADLINE.days_late(time, extension) == days


def test_a_penalty_never_goes_below_nothing():
    assert [DEADLINE.share_kept(days) for days in (0, 2, 11)] == [1, 0.8, 0]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Los_Angeles", "Los_Angles", "America/Los_Angeles"),
        ("T23:59:00", "", "a date and time"),
        ("= 10", "= 110", "0 to 100"),
    ],
)
def test_mistakes_in_the_table(toy_copy, old, new, words):
    file = toy_copy / "course.toml"
    file.write_text(file.read_text() + TABLE.replace(old, new))
    with pytest.raises(UserError, match=words):
        read_course(toy_copy)
