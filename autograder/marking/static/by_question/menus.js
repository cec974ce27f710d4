// Draws the menus of questions and of students, and the progress beside them.
import { byId, element } from "../common/dom.js";
import { hasRubric, page, questionIndex } from "./state.js";

export function areNamesHidden() {
  return byId("hide-names").checked;
}

export function drawQuestionMenu() {
  const groups = new Map();
  for (const [index, question] of page.questions.entries()) {
    const { notebook } = question;
    if (!groups.has(notebook)) {
      const label = question.counts ? notebook : `${notebook} (not counted)`;
      groups.set(notebook, element("optgroup", { label }));
    }
    groups.get(notebook).append(new Option(questionLabel(question), index));
  }
  byId("question").replaceChildren(...groups.values());
  byId("question").value = questionIndex();
}

export function drawStudentMenu() {
  const options = page.view.rows.map((row, index) => new Option(rowLabel(row, index), index));
  byId("student").replaceChildren(...options);
  byId("student").value = page.rowIndex;
}

// Makes both menus name what is on show.
export function selectCurrentOptions() {
  byId("question").value = questionIndex();
  byId("student").value = page.rowIndex;
}

export function drawProgress() {
  const { question, rowIndex } = page;
  const { rows } = page.view;
  question.open = rows.filter((row) => row.isOpen).length;
  relabel(byId("student"), rowIndex, rowLabel(rows[rowIndex], rowIndex));
  relabel(byId("question"), questionIndex(), questionLabel(question));

  const total = rows.filter((row) => row.isWork).length;
  const marked = total - question.open;
  const counted = page.questions.filter(({ counts }) => counts);
  const leftInAll = counted.reduce((sum, { open }) => sum + open, 0);
  byId("bar").value = total ? marked / total : 1;
  const here = total ? `${marked} of ${total} marked` : "Nothing to mark here";
  byId("progress").textContent = `${here}; ${leftInAll} left in all`;
}

// Writing an option's text, even the same text, makes the browser measure its whole menu again.
function relabel(menu, value, text) {
  const option = menu.querySelector(`[value="${value}"]`);
  if (option && option.textContent !== text) option.textContent = text;
}

function questionLabel(question) {
  if (!question.isScored) return `${question.id} (${question.use})`;
  const takers = question.takenBy.length ? `; ${question.takenBy.join(", ")}` : "";
  return `${question.id} (${workOn(question)}${takers})`;
}

function workOn(question) {
  if (question.open) return `${question.open} to mark`;
  if (question.byCompletion) return "completion credit";
  return hasRubric(question) ? "0 to mark" : question.kind;
}

function rowLabel(row, index) {
  const who = areNamesHidden() ? `Answer ${index + 1}` : row.name;
  const exemption = row.exemption ? `${row.exemption}; ` : "";
  return `${who}: ${exemption}${stateOf(row)}`;
}

function stateOf(row) {
  if (row.showsIssue) return "to look at again";
  if (row.isOpen) return "to mark";
  return `${row.status}, ${row.score ?? "–"}`;
}
