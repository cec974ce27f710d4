// Fetches a question or an answer and puts it on the page, and keeps up with work from elsewhere.
import { about, studentAddress } from "../common/addresses.js";
import { byId } from "../common/dom.js";
import { showError } from "../common/errors.js";
import { remember } from "../common/memory.js";
import { get, gradebookVersion } from "../common/server.js";
import { drawMark } from "./mark_panel.js";
import { drawQuestionMenu, drawStudentMenu, selectCurrentOptions } from "./menus.js";
import {
  answerPlace,
  currentStudent,
  hasRubric,
  isSameQuestion,
  page,
  questionIndex,
} from "./state.js";

// The requests for the answers that are likely to be opened next, by their places in the rows.
let fetchedAhead = new Map();

export async function loadQuestions() {
  const { title, questions } = await get("overview");
  page.questions = questions;
  page.question = questions[questionIndex()] ?? page.question;
  page.areCountsStale = false;
  document.title = `Marking: ${title}`;
  byId("skim").hidden = !questions.some((question) => question.byCompletion);
  drawQuestionMenu();
}

// Shows a question at this student's answer, or else at the first that waits for a TA.
export async function showQuestion(question, view, student) {
  const { rows } = view;
  if (!rows.length) throw new Error("Nobody's work has been graded for this question.");
  const rowOfStudent = rows.find((row) => row.student === student);
  const row = rowOfStudent ?? rows.find(({ isOpen }) => isOpen) ?? rows[0];
  const answer = await get("answer", about(question, row.student));

  const isNewQuestion = !isSameQuestion(question, page.question);
  const isNewAnswer = isNewQuestion || row.student !== currentStudent();
  const isNewText = isNewAnswer || answer.html !== page.answer.html;
  page.question = question;
  page.view = view;
  page.version = view.version;

  byId("prompt").innerHTML = view.prompt;
  byId("model").innerHTML = view.model;
  byId("by-rubric").hidden = !hasRubric(question);
  byId("edit-rubric").hidden = !hasRubric(question);
  if (isNewQuestion) byId("overriding").open = !hasRubric(question);
  drawStudentMenu();
  // Text that has not changed is left alone, so it stays scrolled and its pictures stay turned.
  if (isNewText) drawText(answer);
  await makeCurrent(rows.indexOf(row), answer);
  window.dispatchEvent(new Event("question-shown"));
}

export async function showRow(rowIndex) {
  const answer = (await fetchedAhead.get(rowIndex)) ?? (await fetchAnswer(rowIndex));
  drawText(answer);
  await makeCurrent(rowIndex, answer);
}

function drawText(answer) {
  byId("answer").innerHTML = answer.html || "<p><i>Nothing is written here.</i></p>";
  byId("work").scrollTop = 0;
}

async function makeCurrent(rowIndex, answer) {
  page.rowIndex = rowIndex;
  page.answer = answer;
  history.replaceState(null, "", `#${answerPlace()}`);
  remember("place", answerPlace());

  const studentPage = studentAddress({ upload: currentStudent() });
  byId("to-student").href = `${studentPage}#at-${page.question.id}`;
  byId("earlier").innerHTML = answer.earlierHtml;
  byId("source").textContent = answer.source;
  selectCurrentOptions();
  drawMark();
  fetchAhead();
  await drawCode();
}

// A notebook's code is fetched only while its fold is open.
export async function drawCode() {
  if (byId("all-code").open) {
    const code = await get("code", about(page.question, currentStudent()));
    byId("code").innerHTML = code.html;
  } else {
    byId("code").replaceChildren();
  }
}

function fetchAnswer(rowIndex) {
  return get("answer", about(page.question, page.view.rows[rowIndex].student));
}

function fetchAhead() {
  fetchedAhead = new Map();
  for (const rowIndex of new Set([nextOpenRow(), nextRowToRead(1)])) {
    if (rowIndex === page.rowIndex) continue;
    // If this fails, the answer is fetched again when it is wanted.
    const request = fetchAnswer(rowIndex).catch(() => undefined);
    fetchedAhead.set(rowIndex, request);
  }
}

export function nextOpenRow() {
  return nextRow(1, (row) => row.isOpen);
}

export function nextRowToRead(step) {
  return nextRow(step, isWorthReading);
}

// A written answer that is blank or missing is not.
function isWorthReading(row) {
  if (!hasRubric(page.question)) return true;
  return row.isWork || row.byCompletion || ["unmarked", "marked"].includes(row.status);
}

// Looks forwards or backwards, round the end of the list. If no row is wanted, it stays put.
function nextRow(step, isWanted) {
  const { rows } = page.view;
  for (let distance = 1; distance < rows.length; distance++) {
    const index = (page.rowIndex + step * distance + rows.length) % rows.length;
    if (isWanted(rows[index])) return index;
  }
  return page.rowIndex;
}

// Takes in what a regrade, a merge or another tab has saved.
export async function catchUp() {
  if ((await gradebookVersion()) === page.version) return;
  const versionRead = page.answer.answerVersion;
  const view = await get("question", about(page.question));
  await showQuestion(page.question, view, currentStudent());
  page.areCountsStale = true;
  if (page.answer.answerVersion !== versionRead) {
    showError("A regrade has just changed this answer. Press Esc to go on.");
  }
}
