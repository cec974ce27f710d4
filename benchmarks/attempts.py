"""How much filler goes to a TA under completion credit, and how many honest attempts do.

Two public sets of students' short answers give honest attempts. The same answers, put under another
question, give filler. Neither set is part of this project, so give the folder of each one's clone:

- github.com/SebOchs/SAF (MIT), from Filighera, Parihar, Steuer, Meuser and Ochs, "Your Answer is
  Incorrect... Would you like to know why?", 2022. Only its English part is used.
- github.com/DigiKlausur/ASAG-Dataset (MPL 2.0). Only its notebooks are used. They hold no model
  answers, so one student's answer stands in for each.

The thresholds were chosen on SAF's training part, ASAG's odd questions and attempts.toml.
"""

import argparse
import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.gradebook.marks.attempts.autograded import autograded_credit
from autograder.gradebook.marks.attempts.written import WrittenJudge
from autograder.records.homework import StaffQuestion
from autograder.release.dist import audited_student_files
from autograder.release.suites import suite_of
from course_utils.notebook_file.reading import Cell

Answers = dict[StaffQuestion, list[str]]
Trial = tuple[StaffQuestion, str]
_NO_ANSWER = re.compile(r"|-|NO ANSWER HERE|(no|empty) (submission|response)\.?", re.I)
_LAST_WRITTEN_IN_ASAG = 17


def question_of(name: str, prompt: str, model_answer: str) -> StaffQuestion:
    return StaffQuestion(name, "written", 1, (), "", prompt, model_answer, rubric=())


def read_saf(folder: Path, part: str) -> Answers:
    answers = {}
    for file in sorted((folder / "data" / part / "english").glob("*.xml")):
        root = ElementTree.parse(file).getroot()
        model = " ".join(answer.text or "" for answer in root.iter("referenceAnswer"))
        texts = [answer.findtext("response", "").strip() for answer in root.iter("studentAnswer")]
        question = question_of(file.stem, root.findtext("questionText", ""), model)
        answers[question] = [text for text in texts if not _NO_ANSWER.fullmatch(text)]
    return answers


def read_asag(folder: Path, parity: int) -> Answers:
    prompts: dict[int, str] = {}
    texts = defaultdict(list)
    for file in sorted((folder / "notebooks").glob("*.ipynb")):
        cells = ["".join(cell["source"]) for cell in json.loads(file.read_bytes())["cells"]]
        for above, below in pairwise(cells):
            heading = re.match(r"\s*\*\*Question (\d+)\*\*(.*)", above, re.S)
            text = below.replace("YOUR ANSWER HERE", "").strip()
            if heading and not _NO_ANSWER.fullmatch(text):
                prompts.setdefault(int(heading[1]), heading[2])
                texts[int(heading[1])].append(text)
    answers = {}
    for number, prompt in prompts.items():
        if number <= _LAST_WRITTEN_IN_ASAG and number % 2 == parity:
            by_length = sorted(texts[number], key=len)
            model = by_length.pop(len(by_length) * 3 // 4)
            answers[question_of(str(number), prompt, model)] = by_length
    return answers


def under_own_question(answers: Answers) -> list[Trial]:
    return [(question, text) for question, texts in answers.items() for text in texts]


def under_other_questions(answers: Answers) -> list[Trial]:
    return [(q, text) for own, text in under_own_question(answers) for q in answers if q != own]


def sent(judge: WrittenJudge, trials: Iterable[Trial]) -> list[bool]:
    return [bool(judge.credit(q, [Cell("markdown", text)]).doubt) for q, text in trials]


def rate(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.1%} of {len(outcomes):,}"


def public_set_row(name: str, answers: Answers) -> str:
    judge, from_outside = WrittenJudge(list(answers)), []
    for absent, texts in answers.items():
        others = [question for question in answers if question != absent]
        from_outside += sent(WrittenJudge(others), ((q, text) for q in others for text in texts))
    honest = sent(judge, under_own_question(answers))
    filler = sent(judge, under_other_questions(answers))
    return f"| {name} | {rate(honest)} | {rate(filler)} | {rate(from_outside)} |"


def shipped_course_rates() -> Iterator[tuple[str, list[bool]]]:
    _, built = audited_student_files(read_course(SHIPPED_COURSE))
    questions = {q.id: q for problem in built for q in suite_of(problem).staff_questions}
    authored = [question for problem in built for question in problem.problem.questions]
    written = [question for question in questions.values() if question.kind == "written"]
    samples = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    honest = {questions[name]: texts for name, texts in samples["honest"].items()}
    hints = [(questions[q.id], "\n".join(q.hints)) for q in authored if q.kind == "written"]
    trials = {
        "Honest: terse, wrong, misspelt or all maths": under_own_question(honest),
        "Honest: the model answers": [(q, q.model_answer) for q in written],
        "Filler: about nothing": [(q, text) for q in written for text in samples["filler"]],
        "Filler: giving up, and naming the topic": [
            (q, text.format(q.id.replace("_", " ")))
            for q in written
            for text in samples["giving_up"]
        ],
        "Filler: the prompt": [(q, q.prompt) for q in written],
        "Filler: the hints": hints,
        "Filler: the cells above": [(q, q.notebook_text) for q in written],
        "Filler: an answer to another question": under_other_questions(honest),
    }
    judge = WrittenJudge(list(questions.values()))
    for name, pairs in trials.items():
        yield name, sent(judge, pairs)

    as_stored_earlier = {q: replace(q, notebook_text="") for q in questions.values()}
    earlier_judge = WrittenJudge(list(as_stored_earlier.values()))
    earlier_hints = [(as_stored_earlier[question], text) for question, text in hints]
    yield "Filler: the hints, in an earlier release's results", sent(earlier_judge, earlier_hints)

    mistakes = [
        autograded_credit(questions[question.id], [Cell("code", attempt.source)])
        for question in authored
        for attempt in question.attempts
        if attempt.diagnosis
    ]
    yield "Honest: the autograded known mistakes", [bool(credit.doubt) for credit in mistakes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("saf", type=Path)
    parser.add_argument("asag", type=Path)
    folders = parser.parse_args()
    print("| Sent to a TA | Honest | Filler from this homework | Filler from outside it |")
    print("|---|---|---|---|")
    for part in ("unseen_questions", "unseen_answers"):
        print(public_set_row(f"SAF, {part}", read_saf(folders.saf, part)))
    print(public_set_row("ASAG, even questions", read_asag(folders.asag, parity=0)))
    print("\n| The shipped course, with generated answers | Sent to a TA |\n|---|---|")
    for name, outcomes in shipped_course_rates():
        print(f"| {name} | {rate(outcomes)} |")


if __name__ == "__main__":
    main()
