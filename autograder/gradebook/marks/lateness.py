"""Remember which work a roster's time was given for, so that later work does not inherit it."""

from autograder.gradebook.marks.doubts.lateness import time_on_roster
from autograder.gradebook.marks.people import people_in
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.upload_log import TimedWork


def note_timed_work(gradebook: Gradebook) -> None:
    """Tie each new time on the roster to the work that is here now."""
    uploads = gradebook.uploads()
    timed = []
    for person in people_in(gradebook):
        student = person.enrolled
        time = time_on_roster(student)
        if time and person.upload in uploads:
            version = gradebook.upload_log.work_version(person.upload, uploads[person.upload])
            timed.append(TimedWork(student.id, time, version))
        elif student.late_days == 0:
            # Any other value speaks of an upload that is still to be downloaded.
            timed.append(TimedWork(student.id, time, version=""))
    gradebook.upload_log.add_timed_work(timed)
