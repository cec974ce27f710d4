"""An open gradebook, and its parts."""

from autograder.gradebook.store.copies import Copies
from autograder.gradebook.store.decisions import Decisions
from autograder.gradebook.store.facts import Facts
from autograder.gradebook.store.given_points import with_given_points
from autograder.gradebook.store.moves import Moves
from autograder.gradebook.store.rosters import Rosters
from autograder.gradebook.store.sql import Database
from autograder.gradebook.store.texts import Texts
from autograder.gradebook.store.upload_log import UploadLog
from autograder.records.homework import Homework, StaffQuestion
from autograder.records.people import Enrolled
from autograder.records.uploads import Origin
from course_utils.errors import UserError


class Gradebook:
    """What `database.open_gradebook` gives. Here and in its parts, `student` is an upload's key.

    The methods are for what every report reads. Write through the parts, always inside
    `with gradebook.transaction():`.
    """

    def __init__(self, database: Database) -> None:
        self.transaction = database.transaction
        self.require_sound = database.require_sound
        self.class_stamp = database.class_stamp
        self.facts = Facts(database)
        self.decisions = Decisions(database)
        self.rosters = Rosters(self.facts, self.decisions)
        self.moves = Moves(database)
        self.copies = Copies(database, self.decisions, self.moves)
        self.texts = Texts(database, self.copies)
        self.upload_log = UploadLog(database, self.copies, self.decisions)

    def homework(self) -> Homework:
        homework = self.facts.homework.get()
        if not homework:
            raise UserError("Nothing has been graded into this folder. Run `statml grade` first.")
        return with_given_points(homework, self.decisions)

    def roster(self) -> list[Enrolled]:
        return self.rosters.students()

    def uploads(self) -> dict[str, Origin]:
        return self.upload_log.in_class()

    def answer(self, student: str, question: StaffQuestion) -> str:
        """Give an answer in the copy that is in use. `cells_of_answer` reads it."""
        return self.copies.answer(self.copies.in_use(student, question.notebook), question.id)
