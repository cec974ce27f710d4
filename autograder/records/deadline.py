"""The due date, and what lateness costs."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from autograder.records.people import Enrolled
from autograder.records.times import in_named_zone


def lacks_zone(time: str) -> bool:
    """Tell whether a time is given, but with neither an offset nor a zone's abbreviation."""
    return bool(time) and " " not in time and not datetime.fromisoformat(time).tzinfo


@dataclass(frozen=True)
class Deadline:
    """A late policy. `due` is the time on a clock in `time_zone`, in ISO format."""

    due: str
    time_zone: str
    percent_per_day: float = 0
    grace_minutes: float = 0

    def days_late_of(self, student: Enrolled, download_time: str) -> int | None:
        """Count a student's late days. What the roster says comes before the download's time.

        A time with no zone is read in the course's.
        """
        if student.late_days is not None:
            return max(0, math.ceil(student.late_days - student.extension_days))
        time = student.submitted_at or download_time
        if lacks_zone(time):
            time = datetime.fromisoformat(time).replace(tzinfo=ZoneInfo(self.time_zone)).isoformat()
        return self.days_late(time, student.extension_days)

    def days_late(self, handed_in: str, extension_days: float) -> int | None:
        """Count the days begun since the deadline. Give None if the time or zone is unsure."""
        zone = ZoneInfo(self.time_zone)
        stamp, _, abbreviation = handed_in.partition(" ")
        if not stamp:
            return None
        time = datetime.fromisoformat(stamp)
        if abbreviation:
            time = in_named_zone(time, abbreviation, zone) or time
        if not time.tzinfo:
            return None
        # Clock time on both sides, so that a change to or from summer time moves no deadline.
        clock = time.astimezone(zone).replace(tzinfo=None)
        allowed = timedelta(days=extension_days, minutes=self.grace_minutes)
        overdue = clock - datetime.fromisoformat(self.due) - allowed
        return max(0, math.ceil(overdue / timedelta(days=1)))

    def days_until(self, time: str) -> float:
        """Measure an extension that ends at this time on the course's clock."""
        end = datetime.fromisoformat(time).replace(tzinfo=None)
        return (end - datetime.fromisoformat(self.due)) / timedelta(days=1)

    def has_passed(self, extension_days: float = 0) -> bool:
        return bool(self.days_late(datetime.now(UTC).isoformat(), extension_days))

    def share_kept(self, days_late: int) -> float:
        return max(0, 1 - days_late * self.percent_per_day / 100)

    @property
    def when(self) -> str:
        due = datetime.fromisoformat(self.due)
        return f"{due:%A} {due.day} {due:%B %Y at %H:%M} ({self.time_zone} time)"
