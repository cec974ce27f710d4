"""How well `export --to similarity` finds planted copies in a generated class, and how quickly.

Honest students draw their code from the references and the known attempts. Their written answers
are random walks through the model answer's pairs of words, so they share its vocabulary and many of
its phrases. Each source of a copy also has one function of their own.
"""

import argparse
import random
import tempfile
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from autograder.course.problem.model import AuthoredQuestion
from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.gradebook.store.answers import Answer, Surroundings
from autograder.gradebook.store.copies import NewCopy
from autograder.gradebook.store.database import open_gradebook
from autograder.gradebook.store.gradebook import Gradebook
from autograder.grading.answers import answers_in
from autograder.grading.course_of_results import homework_of
from autograder.records.homework import Homework
from autograder.records.uploads import NO_LMS, GradedNotebook, Member, Origin, Upload
from autograder.release.dist import audited_student_files
from autograder.release.suites import suite_of
from autograder.reports.similarity.page import alike_pairs, key_copies, similarity_page
from course_utils.engine.marks import Mark, Status
from course_utils.notebook_file.manifest import Outline
from course_utils.notebook_file.markers import answer_cell_id
from course_utils.notebook_file.reading import Cell

Work = dict[str, str]
# The share of its words that each disguise changes.
DISGUISES = {
    "a proof": 0,
    "a proof, 1 word in 10 changed": 1 / 10,
    "a proof, 1 word in 4 changed": 1 / 4,
    "code": 0,
}
_STEPS = (
    "{} = np.abs({}) + {n}",
    "{} = np.where({} > {n}, 1, 0)",
    "{} = [v * {n} for v in {}]",
    "{} = {}.sum(axis=0) / {n}",
    "{} = max(len({}), {n})",
    "{} = -np.sort({})[::{n}]",
)


def honest_answer(question: AuthoredQuestion, rng: random.Random) -> str:
    if question.kind == "code":
        others = [attempt.source for attempt in question.attempts]
        return question.reference if rng.random() < 0.5 else rng.choice(others)
    words, following = question.answer[-1].source.split(), defaultdict(list)
    for word, after in pairwise(words):
        following[word].append(after)
    walk = [rng.choice(words)]
    for _ in words:
        walk.append(rng.choice(following[walk[-1]] or words if rng.random() < 0.8 else words))
    return " ".join(walk)


def plant(
    disguise: str, questions: list[AuthoredQuestion], pair: list[Work], rng: random.Random
) -> None:
    """Copy one answer from the first of a pair to the second."""
    kind = "code" if disguise == "code" else "written"
    question = rng.choice([q for q in questions if q.kind == kind and len(q.answer) == 1])
    source, copier = pair
    if kind == "code":
        lines = (
            rng.choice(_STEPS).format("own_a", "own_b", n=rng.randint(1, 9)) for _ in range(10)
        )
        source[question.id] = f"def {question.id}(own_b):\n    " + "\n    ".join(lines)
        copier[question.id] = source[question.id].replace("own_", "my").replace("\n", "  # mine\n")
    else:
        share = DISGUISES[disguise]
        words = source[question.id].split()
        copier[question.id] = " ".join("thus" if rng.random() < share else word for word in words)


def store(gradebook: Gradebook, homework: Homework, works: dict[str, Work]) -> None:
    """Save the answers as grading would, without running them."""
    uploads = [Upload(name, [], Origin(NO_LMS, (Member(name),))) for name in works]
    with gradebook.transaction():
        gradebook.facts.homework.set(homework)
        gradebook.upload_log.begin_grading(uploads)
        for name, work in works.items():
            for notebook in homework.notebooks:
                answered = [q for q in homework.questions_of(notebook) if q.id in work]
                answers: list[Answer] = []
                for q in answered:
                    cell = Cell("code" if q.names else "markdown", work[q.id], answer_cell_id(q.id))
                    answers += answers_in([cell], Outline(notebook, "", (q,)))
                marks = [Mark(q.id, Status.UNMARKED, None, q.points) for q in answered]
                graded = GradedNotebook(name, notebook, "file", (), "", "", "")
                gradebook.copies.save([NewCopy(graded, [], answers, Surroundings([], {}))])
                gradebook.copies.save_marks(graded, marks, "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    rng, course = random.Random(parser.parse_args().seed), read_course(SHIPPED_COURSE)
    _, built = audited_student_files(course, lambda _: None)
    questions = [q for b in built for q in b.problem.questions if q.kind in ("code", "written")]
    print(f"| Students | {' | '.join(DISGUISES)} | False alarms | Time |\n{'|---' * 7}|")
    for size, copies in ((40, 2), (250, 10), (1000, 10)):
        works = {f"{n:04}": {q.id: honest_answer(q, rng) for q in questions} for n in range(size)}
        names, planted = iter(works), {}
        for disguise in list(DISGUISES) * copies:
            pair = (next(names), next(names))
            planted[pair] = disguise
            plant(disguise, questions, [works[name] for name in pair], rng)
        with tempfile.TemporaryDirectory() as name, open_gradebook(Path(name), True) as gradebook:
            store(gradebook, homework_of(course, Path(name), list(map(suite_of, built))), works)
            began = time.perf_counter()
            pairs = alike_pairs(gradebook)
            similarity_page(gradebook, pairs, key_copies(gradebook))
            seconds = time.perf_counter() - began
            listed = {evidence.pair for evidence in pairs}
        found = [planted[pair] for pair in listed & planted.keys()]
        cells = " | ".join(f"{found.count(disguise)} of {copies}" for disguise in DISGUISES)
        print(f"| {size:,} | {cells} | {len(listed) - len(found)} | {seconds:.0f} s |", flush=True)


if __name__ == "__main__":
    main()
