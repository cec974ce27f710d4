"""The list of topics and drills that the build puts into practice.zip."""

import importlib
import json
from dataclasses import asdict, dataclass
from importlib import resources

from course_utils.drills import Drill
from course_utils.drills.drawing import drills_in
from course_utils.errors import UserError

# It holds the catalogue, and a folder with each topic's drills.py.
DRILLS_PACKAGE = "practice_drills"
CATALOGUE_FILE = "catalogue.json"


@dataclass(frozen=True)
class Topic:
    """One of the homework's problems."""

    name: str
    title: str
    tracks: list[str]
    counts: bool
    # The names of the drills that this course uses.
    drills: list[str]

    def is_in(self, track: str) -> bool:
        return not self.tracks or track in self.tracks


@dataclass(frozen=True)
class Kind:
    """A drill, with its topic."""

    drill: Drill
    topic: Topic


@dataclass(frozen=True)
class Catalogue:
    title: str
    topics: list[Topic]

    @property
    def tracks(self) -> list[str]:
        return sorted({track for topic in self.topics for track in topic.tracks})

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1)

    @classmethod
    def read(cls) -> "Catalogue":
        try:
            text = (resources.files(DRILLS_PACKAGE) / CATALOGUE_FILE).read_text(encoding="utf-8")
        except (ModuleNotFoundError, FileNotFoundError):
            raise UserError(
                f"The folder {DRILLS_PACKAGE} is not beside this notebook. Unzip all of "
                "practice.zip, open the notebook in its folder `practice`, and restart the kernel."
            ) from None
        stored = json.loads(text)
        return cls(stored["title"], [Topic(**topic) for topic in stored["topics"]])

    def load_kinds(self) -> list[Kind]:
        kinds = []
        for topic in self.topics:
            module = importlib.import_module(f"{DRILLS_PACKAGE}.{topic.name}.drills")
            kinds += [Kind(each, topic) for each in drills_in(module) if each.name in topic.drills]
        return kinds
