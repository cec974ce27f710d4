// Moves through the questions and their answers, and keeps up with changes from elsewhere.
import { $, askAbout, element, lastInput, onKeys, showError, watchGradebook } from "./common.js";
import { act, drawMark, hooks as markHooks, markActions, toggleItem } from "./mark_panel.js";
import { recall, remember } from "./memory.js";
import { turnPictures } from "./pictures.js";
import { changeRubric, drawEditor, hasDraftsInEditor, hooks as editorHooks, openEditor } from "./rubric_editor.js";
import { ask, page, thisAnswer } from "./state.js";

const SCROLL_PIXELS = 80;
// A move this soon after a save need not ask the server again whether anything has changed.
const FRESH_MILLISECONDS = 500;
// The answers that are likely to be opened next, by student.
let ahead = new Map();
let areCountsOld = false;
const isSame = (one, other) => one.notebook === other?.notebook && one.id === other?.id;
const taskIndex = () => page.questions.findIndex((q) => isSame(q, page.task));

function questionLabel(q) {
  if (["practice", "void"].includes(q.use)) return `${q.id} (${q.use})`;
  const state = q.open || (q.kind === "written" && !q.byCompletion) ? `${q.open} to mark` : q.byCompletion ? "completion credit" : q.kind;
  return `${q.id} (${state}${q.takenBy.length ? `; ${q.takenBy.join(", ")}` : ""})`;
}

function rowLabel(row, index) {
  const who = $("hide-names").checked ? `Answer ${index + 1}` : row.name;
  const state = row.showsIssue ? "to look at again" : row.issue ? "to mark" : `${row.status}, ${row.score ?? "–"}`;
  return `${who}: ${row.exemption ? `${row.exemption}; ` : ""}${state}`;
}

async function loadQuestions() {
  const overview = await askAbout(null, "overview");
  areCountsOld = false;
  document.title = `Marking: ${overview.title}`;
  page.questions = overview.questions;
  $("skim").hidden = !page.questions.some((q) => q.byCompletion);
  const groups = new Map();
  page.questions.forEach((q, index) => {
    if (!groups.has(q.notebook)) groups.set(q.notebook, element("optgroup", { label: q.notebook + (q.counts ? "" : " (not counted)") }));
    groups.get(q.notebook).append((q.option = new Option(questionLabel(q), index)));
  });
  $("question").replaceChildren(...groups.values());
  page.task = page.questions[taskIndex()] ?? page.task;
  $("question").value = taskIndex();
}

function drawRows() {
  $("student").replaceChildren(...page.view.rows.map((row, index) => new Option(rowLabel(row, index), index)));
  $("student").value = page.place;
}

// Writing an option's text, even the same text, makes the browser measure its whole list again.
function relabel(option, text) {
  if (option.textContent !== text) option.textContent = text;
}

function drawProgress() {
  const { task, view, shown, place } = page;
  relabel($("student").options[place], rowLabel(view.rows[place], place));
  task.work = view.rows.filter((row) => row.isWork).length;
  task.open = view.rows.filter((row) => row.issue).length;
  relabel(task.option, questionLabel(task));
  Object.assign($("bar"), { max: task.work || 1, value: task.work ? task.work - task.open : 1 });
  const left = page.questions.filter((q) => q.counts).reduce((sum, q) => sum + q.open, 0);
  $("progress").textContent = `${task.work - task.open} of ${task.work} marked; ${left} left in all`;
  $("grader").hidden = !shown.graderSays;
  // The grader's messages can hold file names, and those hold students' names.
  const isWithheld = $("hide-names").checked && ["missing", "unreadable"].includes(shown.row.status);
  $("grader").textContent = isWithheld ? shown.row.status : shown.graderSays;
}

// An error holds the page where it is, so that a quick `n` cannot sweep it away.
function isHeld() {
  if ($("error").hidden) return false;
  $("question").value = taskIndex();
  $("student").value = page.place;
  return true;
}

// Shows a question at this student's answer, or else at the first that waits.
async function showQuestion(task, view, student) {
  const rows = view.rows;
  if (!rows.length) throw new Error("Nobody's work has been graded for this question.");
  const own = rows.findIndex((row) => row.student === student);
  const place = own >= 0 ? own : Math.max(0, rows.findIndex((row) => row.issue));
  const shown = await askAbout(task, "answer", { student: rows[place].student });
  if (!isSame(task, page.task)) $("overriding").open = task.kind !== "written";
  const isSameAnswer = isSame(task, page.task) && own >= 0 && student === page.shown?.row.student;
  Object.assign(page, { task, view, place, version: view.version });
  ahead = new Map();
  $("question").value = taskIndex();
  // The server has already made all HTML safe.
  $("model").innerHTML = view.model;
  $("prompt").innerHTML = view.prompt;
  $("by-rubric").hidden = $("edit-rubric").hidden = task.kind !== "written";
  drawRows();
  await showAnswer(place, shown, isSameAnswer && shown.html === page.shown.html);
  if ($("editor").open) drawEditor();
}

async function openQuestion(task, student) {
  if (task && !isHeld()) await showQuestion(task, await askAbout(task, "question"), student);
}

async function showAnswer(place, shown, isOnShow = false) {
  Object.assign(page, { place, shown });
  history.replaceState(null, "", `#${thisAnswer()}`);
  remember("place", thisAnswer());
  $("to-student").href = `student?${new URLSearchParams({ upload: shown.row.student })}#at-${page.task.id}`;
  $("student").value = place;
  if (!isOnShow) {
    $("answer").innerHTML = shown.html || "<p><i>Nothing is written here.</i></p>";
    $("work").scrollTop = 0;
  }
  $("earlier").innerHTML = shown.earlierHtml;
  $("source").textContent = shown.source;
  drawMark();
  const likely = new Set([following(1, isOpen), following(1, isWorthReading)]);
  likely.delete(place);
  ahead = new Map([...likely].map((next) => [next, fetchAnswer(next).catch(() => undefined)]));
  await drawCode();
}

async function drawCode() {
  $("code").innerHTML = $("all-code").open ? (await ask("code", { student: page.shown.row.student })).html : "";
}

function following(step, wanted) {
  const { rows } = page.view;
  for (let moved = 1; moved < rows.length; moved++) {
    const index = (page.place + step * moved + rows.length) % rows.length;
    if (wanted(rows[index])) return index;
  }
  return page.place;
}

const isOpen = (row) => row.issue;
const isWorthReading = (row) => row.isWork || row.byCompletion || ["unmarked", "marked"].includes(row.status) || page.task.kind !== "written";
const fetchAnswer = (index) => ask("answer", { student: page.view.rows[index].student });

// Takes in what a regrade, a merge or another tab has saved.
async function catchUp() {
  if ((await ask("pulse")).version === page.version) return;
  const { shown } = page;
  await showQuestion(page.task, await ask("question"), shown.row.student);
  areCountsOld = true;
  if (page.shown.answerVersion !== shown.answerVersion) showError("A regrade has just changed this answer. Press Esc to go on.");
}

// `choose` gives the place of an answer, once the page has caught up.
async function openAnswer(choose) {
  if (isHeld()) return;
  if (performance.now() - page.matchedAt > FRESH_MILLISECONDS) await catchUp();
  if (isHeld()) return;
  const index = choose();
  await showAnswer(index, (await ahead.get(index)) ?? (await fetchAnswer(index)));
}

function stepQuestion(step) {
  const { questions } = page;
  let index = taskIndex() + step;
  while (questions[index] && questions[index].kind !== "written" && !questions[index].open) index += step;
  return openQuestion(questions[index], page.shown.row.student);
}

// A question that only other TAs have taken is passed over.
const isMineToMark = (q) => q.open && q.counts && (!q.takenBy.length || q.takenBy.includes(document.body.dataset.author));

async function nextOpen() {
  await openAnswer(() => following(1, isOpen));
  if (page.shown.row.issue || isHeld()) return;
  if (areCountsOld) await loadQuestions();
  await openQuestion([...page.questions.slice(taskIndex() + 1), ...page.questions].find(isMineToMark));
}

async function openAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1) || recall("place") || "");
  const { questions } = page;
  const named = questions.find((q) => isSame(q, { notebook: wanted.get("notebook"), id: wanted.get("question") }));
  const first = questions.find(isMineToMark) ?? questions.find((q) => q.kind === "written") ?? questions[0];
  await openQuestion(named ?? first, named && wanted.get("student"));
  if (named && !wanted.has("student") && hasDraftsInEditor()) openEditor();
}

function goTo(link) {
  // After the queue, so that the browser sees nothing unsaved.
  if (!isHeld()) setTimeout(() => $(link).click());
}

const actions = {
  ...markActions,
  Escape: () => showError(""),
  n: nextOpen,
  ArrowRight: () => openAnswer(() => following(1, isWorthReading)),
  ArrowLeft: () => openAnswer(() => following(-1, isWorthReading)),
  "]": () => stepQuestion(1),
  "[": () => stepQuestion(-1),
  s: () => ($("source").hidden = !$("source").hidden),
  d: async () => {
    $("all-code").open = !$("all-code").open;
    await drawCode();
    if ($("all-code").open) $("all-code").scrollIntoView();
  },
  t: () => turnPictures($("versions")),
  h: () => $("hide-names").click(),
  k: () => $("conflicts").querySelector("button")?.focus(),
  r: openEditor,
  v: () => goTo("to-student"),
  b: () => goTo("to-doubts"),
  p: () => goTo("to-overview"),
};
const controls = { c: "comment", a: "adjustment", o: "override-score", q: "question", w: "student" };
const scrolls = { ArrowUp: -1, ArrowDown: 1, PageUp: -5, PageDown: 5 };

onKeys((key, { shiftKey }) => {
  if (key in controls) {
    $("overriding").open ||= key === "o";
    $(controls[key]).focus();
    $(controls[key]).select?.();
  } else if (key in scrolls) {
    const pane = document.activeElement === $("prompt") ? "prompt" : shiftKey ? "right" : "work";
    $(pane).scrollBy(0, scrolls[key] * SCROLL_PIXELS);
  } else if (key in actions || /^[1-9]$/.test(key)) {
    // Keys that follow an `r` were meant for the editor.
    act(() => $("editor").open || (key in actions ? actions[key]() : toggleItem(page.view.rubric[key - 1])));
  } else return false;
  return true;
});

const buttons = { previous: "ArrowLeft", next: "ArrowRight", "next-open": "n", "edit-rubric": "r" };
for (const [id, key] of Object.entries(buttons)) $(id).onclick = () => act(actions[key]);
$("question").onchange = ({ target }) => {
  const task = page.questions[target.value];
  if (lastInput === "pointer") target.blur();
  act(() => openQuestion(page.questions.find((q) => isSame(q, task)), page.shown?.row.student));
};
$("student").onchange = ({ target }) => {
  const { student } = page.view.rows[target.value];
  if (lastInput === "pointer") target.blur();
  act(() => openAnswer(() => Math.max(0, page.view.rows.findIndex((row) => row.student === student))));
};
$("all-code").querySelector("summary").onclick = (event) => (event.preventDefault(), act(actions.d));
$("editor").onclose = () => showError("");
$("hide-names").checked = localStorage.getItem("hide names") === "true";
$("hide-names").onchange = () => act(() => {
  localStorage.setItem("hide names", $("hide-names").checked);
  drawRows();
  drawMark();
});
window.onhashchange = () => act(() => (showError(""), openAddress()));
window.addEventListener("discarded", () => act(() => (showError(""), drawMark())));
Object.assign(markHooks, { afterDrawing: drawProgress, changeRubric, catchUp });
editorHooks.afterChange = (view) => showQuestion(page.task, view, page.shown.row.student);

act(async () => {
  await loadQuestions();
  await openAddress();
  watchGradebook((version) => {
    if (version !== page.version && $("error").hidden) act(catchUp);
    else if (areCountsOld) act(async () => (await loadQuestions(), drawProgress()));
  });
});
