// What the page that marks by question is showing, for its modules to share.
import { placeOf } from "../common/addresses.js";

export const page = {
  // All the questions, as overview.py describes them, and the one that is on show.
  questions: [],
  question: undefined,
  // That question's rubric, and a row for each student: see `question_page` in question_view.py.
  view: undefined,
  // The answer on show, as `answer` in question_view.py describes it, and its place in the rows.
  answer: undefined,
  rowIndex: 0,
  // The version of the gradebook that the page is known to match.
  version: "",
  // When a save last showed that it matches.
  matchedAt: -Infinity,
  // Whether work from elsewhere may have changed the counts in `questions`.
  areCountsStale: false,
};

export function isSameQuestion(question, other) {
  return question.notebook === other?.notebook && question.id === other?.id;
}

export function questionIndex() {
  return page.questions.findIndex((question) => isSameQuestion(question, page.question));
}

export function hasRubric(question) {
  return question.kind === "written";
}

export function currentStudent() {
  return page.answer?.row.student;
}

export function questionPlace() {
  return placeOf(page.question);
}

export function answerPlace() {
  return placeOf(page.question, currentStudent());
}
