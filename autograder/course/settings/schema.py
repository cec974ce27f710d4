"""Every setting of course.toml, with its type, its default and the values that it may have."""

import math
from datetime import datetime
from typing import Annotated, ClassVar, get_args
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from packaging.requirements import InvalidRequirement, Requirement
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, NonNegativeInt, field_validator

from autograder.errors import closest, suggestion
from course_utils.notebook_file.manifest import Use

COURSE_FORMAT = 1
# The first is the default.
EDITIONS = ("full", "core")
USES: tuple[Use, ...] = get_args(Use)

_LIST = 'a list, such as ["a", "b"]'
_TABLE = "a table, with its name in single square brackets"
_POSITIVE = "more than 0, without quotes"


def _as_names(value: object) -> object:
    """Drop a list's repeats. A name such as a track's may be a number without quotes."""
    return tuple(dict.fromkeys(map(str, value))) if isinstance(value, list) else value


Names = Annotated[tuple[str, ...], BeforeValidator(_as_names)]


def _one_of(options: tuple[str, ...], noun: str) -> BeforeValidator:
    def require_option(word: object) -> object:
        if word not in options:
            raise ValueError(f"there is no {noun} {word!r}. {suggestion(str(word), options)}")
        return word

    return BeforeValidator(require_option)


class Table(BaseModel):
    """A table of settings. In an error, a field's description follows the words "must be"."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)
    # Where its settings belong, for someone who has put one elsewhere.
    place: ClassVar[str]
    # How to write it, if it stands in braces after a problem's or a question's name.
    example: ClassVar[str] = ""


class ProblemSetting(Table):
    place = "inside a problem's braces"
    example = '{ tracks = ["a", "b"] }'

    tracks: Names = Field(description=_LIST)
    counts: bool = Field(default=True, description="true or false, without quotes")


class QuestionSetting(Table):
    """What course.toml or an edition says of one question. None changes nothing."""

    place = "inside a question's braces, under [questions]"
    example = '{ use = "extra", points = 2 }'

    use: Annotated[Use | None, _one_of(USES, "use")] = None
    points: float | None = Field(
        default=None,
        gt=0,
        allow_inf_nan=False,
        description=f'{_POSITIVE}. For no points, write use = "practice"',
    )


class DeadlineSettings(Table):
    place = "under a line that says [deadline]"

    due: datetime = Field(description="a date and time without quotes, such as 2027-02-05T23:59:00")
    time_zone: str = Field(description="text in quotes")
    percent_per_day: float = Field(
        default=0.0, ge=0, le=100, description="0 to 100, without quotes"
    )
    grace_minutes: float = Field(default=0.0, ge=0, description="at least 0, without quotes")

    @field_validator("due")
    @classmethod
    def _refuse_offset(cls, due: datetime) -> datetime:
        if due.tzinfo:
            raise ValueError("leave the offset off `deadline.due`: `time_zone` gives it.")
        return due

    @field_validator("time_zone")
    @classmethod
    def _require_known_zone(cls, zone: str) -> str:
        try:
            ZoneInfo(zone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            example = closest(zone, available_timezones()) or "Europe/Paris"
            raise ValueError(f"`deadline.time_zone` must be a name such as {example!r}.") from None
        return zone


class MarkingPolicy(Table):
    """Which answers are judged, and which earn their points for an honest attempt."""

    place = "under a line that says [marking]"

    # The written answers that TAs mark: a number to draw for each track, their ids, or all (None).
    by_hand: NonNegativeInt | Names | None = Field(
        default=None, description=f"a whole number of at least 0, without quotes, or {_LIST}"
    )
    # Whether every question earns completion credit, whatever `by_hand` says.
    completion: bool = Field(default=False, description="true or false, without quotes")

    @property
    def for_students(self) -> str:
        """Tell students how written answers are marked, but not which ones are chosen."""
        if self.by_hand is None:
            return ""
        credit = "its full points for an honest attempt, right or not, and none if it is blank."
        most = self.by_hand if isinstance(self.by_hand, int) else len(self.by_hand)
        if most == 0:
            return f"Each written answer earns {credit}"
        return (
            f"TAs mark at most {most} of your written answers by hand. The choice is the same for "
            f"everyone on your track, and is not announced. Each of the others earns {credit}"
        )


class WorkloadLimits(Table):
    """The build warns if its estimate for a track is above one of these."""

    place = "under a line that says [workload]"

    student_hours: float = Field(default=math.inf, gt=0, description=_POSITIVE)
    answers_per_100_students: float = Field(default=math.inf, gt=0, description=_POSITIVE)


class CourseSettings(Table):
    """The whole file."""

    place = "at the top, above every [table]"

    format: int = Field(description="a whole number, without quotes")
    title: str = Field(description="text in quotes")
    seed: int = Field(ge=0, description="a whole number, without quotes, and not negative")
    edition: Annotated[str, _one_of(EDITIONS, "edition")] = EDITIONS[0]
    packages: Names = Field(default=(), description=_LIST)
    track_names: Names = Field(default=(), description=_LIST)
    problems: dict[str, ProblemSetting] = Field(description=_TABLE)
    deadline: DeadlineSettings | None = Field(default=None, description=_TABLE)
    questions: dict[str, QuestionSetting] = Field(default={}, description=_TABLE)
    marking: MarkingPolicy = Field(default=MarkingPolicy(), description=_TABLE)
    workload: WorkloadLimits = Field(default=WorkloadLimits(), description=_TABLE)

    @field_validator("format")
    @classmethod
    def _refuse_later_format(cls, number: int) -> int:
        if number > COURSE_FORMAT:
            raise ValueError(
                f"format {number} needs a newer statml-course. Upgrade it, or write "
                f"`format = {COURSE_FORMAT}`."
            )
        return number

    @field_validator("packages")
    @classmethod
    def _tidy_requirements(cls, packages: tuple[str, ...]) -> tuple[str, ...]:
        """Check only how each is written. Just the commands that run answers need it installed."""
        return tuple(dict.fromkeys(map(_tidy_requirement, packages)))


def _tidy_requirement(text: str) -> str:
    advice = (
        f"{text!r} does not name a package. Give each its own quotes, with the name that pip "
        'installs and any bound on its version: ["scikit-learn>=1.5", "statsmodels"].'
    )
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        raise ValueError(advice) from None
    if requirement.url or requirement.marker:
        raise ValueError(advice)
    return str(requirement)


# The settings that stand under each heading.
TABLES: dict[str, type[Table]] = {
    "problems": ProblemSetting,
    "deadline": DeadlineSettings,
    "questions": QuestionSetting,
    "marking": MarkingPolicy,
    "workload": WorkloadLimits,
}
