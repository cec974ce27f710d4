"""The course as a results folder remembers it, so that marking and export need no source."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograder.course.config import Course
from autograder.course.deadline import Deadline
from autograder.runner.suite import Suite


@dataclass(frozen=True)
class Item:
    """Its id follows its text, so that reordering a rubric moves no mark."""

    id: str
    points: float
    text: str


@dataclass(frozen=True)
class Task:
    id: str
    notebook: str
    kind: str
    points: float
    prompt: str
    model: str
    rubric: list[Item]


@dataclass(frozen=True)
class Homework:
    title: str
    notebooks: dict[str, str]
    tasks: list[Task]
    # The notebooks that count in each track's total.
    tracks: dict[str, list[str]]
    deadline: Deadline | None

    @cached_property
    def tasks_by_notebook(self) -> dict[str, list[Task]]:
        return {name: [t for t in self.tasks if t.notebook == name] for name in self.notebooks}

    def possible(self, track: str) -> float:
        return sum(task.points for task in self.tasks if task.notebook in self.tracks[track])

    @classmethod
    def of(cls, course: Course, suites: Sequence[Suite]) -> "Homework":
        tasks = []
        for suite in suites:
            for q in suite.outline.questions:
                texts = suite.texts[q.id]
                rubric = [
                    Item(hashlib.sha256(text.encode()).hexdigest()[:8], points, text)
                    for points, text in texts["rubric"]
                ]
                facts = (q.id, suite.outline.name, q.kind, q.points)
                tasks.append(Task(*facts, texts["prompt"], texts["model"], rubric))
        counted = [entry.name for entry in course.entries if entry.counts]
        tracks = {
            track: [name for name in names if name in counted]
            for track, names in (course.tracks or {"all": counted}).items()
        }
        titles = {suite.outline.name: suite.outline.title for suite in suites}
        return cls(course.title, titles, tasks, tracks, course.deadline)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Homework":
        tasks = [Task(**t | {"rubric": [Item(**i) for i in t["rubric"]]}) for t in data["tasks"]]
        deadline = data["deadline"] and Deadline(**data["deadline"])
        return cls(data["title"], data["notebooks"], tasks, data["tracks"], deadline)
