"""These names have moved to `config` and `schema`."""

from autograder.course.settings.config import marks_core_edition, question_ids
from autograder.course.settings.schema import EDITIONS, QuestionSetting

__all__ = ["EDITIONS", "QuestionSetting", "marks_core_edition", "question_ids"]
