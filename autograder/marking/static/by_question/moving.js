// Chooses the question and the answer to go to.
import { about } from "../common/addresses.js";
import { byId, followLink } from "../common/dom.js";
import { hasError } from "../common/errors.js";
import { get } from "../common/server.js";
import { selectCurrentOptions } from "./menus.js";
import {
  catchUp,
  loadQuestions,
  nextOpenRow,
  nextRowToRead,
  showQuestion,
  showRow,
} from "./showing.js";
import { currentStudent, hasRubric, page, questionIndex } from "./state.js";

// A move this soon after a save need not ask the server again whether anything has changed.
const FRESH_MILLISECONDS = 500;

// An error holds the page where it is, so that a quick `n` cannot sweep it away.
function isHeldByError() {
  if (!hasError()) return false;
  selectCurrentOptions(); // The TA may have tried to move by a menu.
  return true;
}

export async function openQuestion(question, student) {
  if (!question || isHeldByError()) return;
  const view = await get("question", about(question));
  await showQuestion(question, view, student);
}

// `chooseRow` is called only once the page has caught up, since the rows may change.
async function openAnswer(chooseRow) {
  const isFresh = performance.now() - page.matchedAt < FRESH_MILLISECONDS;
  if (!isFresh && !hasError()) await catchUp();
  if (!isHeldByError()) await showRow(chooseRow());
}

export function stepAnswer(step) {
  return openAnswer(() => nextRowToRead(step));
}

export function openAnswerOf(student) {
  return openAnswer(() => {
    const rowIndex = page.view.rows.findIndex((row) => row.student === student);
    return Math.max(0, rowIndex);
  });
}

// Passes over autograded questions that need no TA.
export function stepQuestion(step) {
  const index = questionIndex();
  const onTheWay =
    step > 0 ? page.questions.slice(index + 1) : page.questions.slice(0, index).reverse();
  const next = onTheWay.find((question) => hasRubric(question) || question.open);
  return openQuestion(next, currentStudent());
}

// A question that only other TAs have taken is not mine.
function isMineToMark({ open, counts, takenBy }) {
  const isLeftToMe = takenBy.length === 0 || takenBy.includes(document.body.dataset.author);
  return open > 0 && counts && isLeftToMe;
}

// Goes to the next answer that waits for a TA, in this question or else in another.
export async function openNextToMark() {
  await openAnswer(nextOpenRow);
  if (page.answer.row.isOpen || hasError()) return;
  if (page.areCountsStale) await loadQuestions();
  const laterQuestions = page.questions.slice(questionIndex() + 1);
  await openQuestion(laterQuestions.find(isMineToMark) ?? page.questions.find(isMineToMark));
}

export function questionToStartOn() {
  const { questions } = page;
  return questions.find(isMineToMark) ?? questions.find(hasRubric) ?? questions[0];
}

export function leaveBy(linkId) {
  if (!hasError()) followLink(byId(linkId));
}
