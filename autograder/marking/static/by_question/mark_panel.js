// Draws the mark of the answer on show, as the server last gave it.
import { byId, element, replaceLines } from "../common/dom.js";
import { draftText } from "../common/memory.js";
import { drawConflicts } from "./conflicts.js";
import { areNamesHidden, drawProgress } from "./menus.js";
import { answerPlace, page } from "./state.js";

export const BOXES = ["comment", "adjustment", "override-score", "override-reason"];
// What the grader says of these can hold a file's name, and so a student's.
const STATUSES_THAT_NAME_FILES = ["missing", "unreadable"];

export function drawMark() {
  const { view, answer } = page;
  if (!answer) return;
  Object.assign(view.rows[page.rowIndex], answer.row);
  drawScore();
  drawBoxes();
  replaceLines(byId("rubric"), view.rubric.map(rubricLine));
  drawComments();
  drawIssue();
  drawGraderMessage();
  drawConflicts();
  drawProgress();
}

function drawScore() {
  const { view } = page;
  const { row, isOverridden } = page.answer;
  const score = `${row.score ?? "–"} of ${view.points}`;
  byId("score").textContent = isOverridden ? `${score} (overridden)` : score;
  byId("by-completion").hidden = !row.byCompletion;

  const notes = [view.use];
  if (row.exemption) notes.push(`Nobody need mark this: ${row.exemption}.`);
  if (isOverridden && view.rubric.length) {
    notes.push("The override sets the score. Withdraw it to go by the rubric.");
  }
  byId("score-notes").textContent = notes.join(" ").trim();
}

// What a box holds when it has no draft.
export function savedText(box) {
  const { adjustment, override } = page.answer;
  if (box === "adjustment" && adjustment) return String(adjustment);
  if (box === "override-score" && override) return String(override.score);
  if (box === "override-reason" && override) return override.reason;
  return "";
}

export function highlightIfUnsaved(box) {
  byId(box).classList.toggle("unsaved", draftText(answerPlace(), box) !== undefined);
}

function drawBoxes() {
  for (const box of BOXES) {
    const isBeingTypedIn = byId(box) === document.activeElement;
    if (!isBeingTypedIn) byId(box).value = draftText(answerPlace(), box) ?? savedText(box);
    highlightIfUnsaved(box);
  }
  if (byId("override-score").value || byId("override-reason").value) {
    byId("overriding").open = true;
  }
}

function rubricLine(item, index) {
  const isTicked = page.answer.ticked.includes(item.id);
  const isNew = page.answer.newItems.includes(item.id);
  const tickBox = element("input", { type: "checkbox", name: item.id, checked: isTicked });
  const key = element("kbd", {}, index + 1);
  const note = element("div", { className: "faint", innerHTML: item.noteHtml });
  const text = element("div", { innerHTML: item.html }, note);
  const label = element("label", {}, tickBox, key, text);
  const points = element("b", {}, isNew ? `new: ${item.points}` : item.points);
  return element("li", { className: isNew ? "new" : "" }, label, points);
}

export function hasComment(text) {
  return page.answer.comments.some((comment) => comment.text === text);
}

// Lists every comment on this question. A new one joins the list, to be offered for other answers.
function drawComments() {
  const offered = page.view.comments;
  for (const comment of page.answer.comments) {
    if (!offered.some(({ text }) => text === comment.text)) offered.push(comment);
  }
  byId("past-comments").replaceChildren(...offered.map(({ text }) => new Option(text)));
  replaceLines(byId("comments"), offered.map(commentLine));
}

function commentLine({ name, text, html }) {
  const checked = hasComment(text);
  const tickBox = element("input", { type: "checkbox", name, value: text, checked });
  const label = element("label", {}, tickBox, element("span", { innerHTML: html }));
  return element("li", {}, label);
}

// Says why the answer has come back to a TA, and how it was marked before.
function drawIssue() {
  const { row, earlier, override, isOutdated, earlierHtml } = page.answer;
  const lines = [...earlier];
  if (earlier.length) {
    lines.push(`Press y to keep that ${override ? "override" : "mark"}, or mark it afresh.`);
  }
  const heading = element("b", {}, `This answer ${row.issue}.`);
  byId("issue").replaceChildren(heading, ...lines.map((line) => element("div", {}, line)));
  byId("issue").hidden = !row.showsIssue;

  const showsBothVersions = row.showsIssue && isOutdated && Boolean(earlierHtml);
  byId("versions").classList.toggle("changed", showsBothVersions);
}

function drawGraderMessage() {
  const { row, graderSays } = page.answer;
  const isWithheld = areNamesHidden() && STATUSES_THAT_NAME_FILES.includes(row.status);
  byId("grader").textContent = isWithheld ? row.status : graderSays;
  byId("grader").hidden = !graderSays;
}
