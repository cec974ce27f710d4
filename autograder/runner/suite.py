"""All that grading needs to know of one notebook."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Any

from course_utils.saved.manifest import Outline


@dataclass(frozen=True)
class Suite:
    outline: Outline
    setup: str
    demos: list[str]
    # By question: the otter test file from the grading zip, and what each hidden case tries.
    test_files: dict[str, str]
    test_titles: dict[str, list[str]]
    # By question, for marking and feedback: "prompt", its "cell", "model" and "rubric".
    texts: dict[str, dict[str, Any]]

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Suite":
        return replace(cls(**data), outline=Outline.from_dict(data["outline"]))
