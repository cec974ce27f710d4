// The page that marks by question. Start here: this file ties each key and control to its action.
import { byId } from "../common/dom.js";
import { clearError, hasError } from "../common/errors.js";
import { indexOfDigit, onButtons, onChoice, onKeys } from "../common/input.js";
import { recall } from "../common/memory.js";
import { turnPictures } from "../common/pictures.js";
import { watchGradebook } from "../common/server.js";
import { listenToBoxes } from "./boxes.js";
import { act, judge, setCredit, toggleComment, toggleItemAt } from "./judging.js";
import { drawMark } from "./mark_panel.js";
import { areNamesHidden, drawProgress, drawStudentMenu } from "./menus.js";
import {
  leaveBy,
  openAnswerOf,
  openNextToMark,
  openQuestion,
  questionToStartOn,
  stepAnswer,
  stepQuestion,
} from "./moving.js";
import { changeRubric } from "./rubric_changes.js";
import { hasDraftsInEditor, isEditorOpen, listenToEditor, openEditor } from "./rubric_editor.js";
import { catchUp, drawCode, loadQuestions } from "./showing.js";
import { currentStudent, isSameQuestion, page } from "./state.js";

// These keys wait their turn in the queue, as do the digits.
const ACTION_OF_KEY = {
  f: () => judge("full"),
  0: () => judge("mark", { items: [] }),
  y: () => judge("keep"),
  u: () => judge("unmark"),
  g: () => setCredit(true),
  x: () => setCredit(false),
  n: openNextToMark,
  ArrowRight: () => stepAnswer(1),
  ArrowLeft: () => stepAnswer(-1),
  "]": () => stepQuestion(1),
  "[": () => stepQuestion(-1),
  s: () => byId("source").toggleAttribute("hidden"),
  d: toggleCode,
  t: () => turnPictures(byId("versions")),
  h: () => byId("hide-names").click(),
  k: () => byId("conflicts").querySelector("button")?.focus(),
  r: openEditor,
  v: () => leaveBy("to-student"),
  b: () => leaveBy("to-doubts"),
  p: () => leaveBy("to-overview"),
  Escape: clearError,
};
// These act at once, so that what is typed next goes into the control.
const CONTROL_OF_KEY = {
  c: "comment",
  a: "adjustment",
  o: "override-score",
  q: "question",
  w: "student",
};
const SCROLL_PIXELS_OF_KEY = { ArrowUp: -80, ArrowDown: 80, PageUp: -400, PageDown: 400 };

function handleKey(key, { shiftKey }) {
  const itemIndex = indexOfDigit(key);
  if (key in CONTROL_OF_KEY) focusOn(CONTROL_OF_KEY[key]);
  else if (key in SCROLL_PIXELS_OF_KEY)
    paneToScroll(shiftKey).scrollBy(0, SCROLL_PIXELS_OF_KEY[key]);
  else if (key in ACTION_OF_KEY) actUnlessEditing(ACTION_OF_KEY[key]);
  else if (itemIndex !== undefined) actUnlessEditing(() => toggleItemAt(itemIndex));
  else return false;
  return true;
}

// Keys that are typed just after an `r` were meant for the editor.
function actUnlessEditing(action) {
  act(async () => {
    if (!isEditorOpen()) await action();
  });
}

function focusOn(id) {
  if (id === "override-score") byId("overriding").open = true;
  const control = byId(id);
  control.focus();
  if (control.matches("input")) control.select();
}

function paneToScroll(isShiftDown) {
  if (document.activeElement === byId("prompt")) return byId("prompt");
  return isShiftDown ? byId("right") : byId("work");
}

async function toggleCode() {
  const fold = byId("all-code");
  fold.open = !fold.open;
  await drawCode();
  if (fold.open) fold.scrollIntoView();
}

function listenToMarkPanel() {
  for (const button of document.querySelectorAll("button[data-key]")) {
    button.onclick = () => act(ACTION_OF_KEY[button.dataset.key]);
  }
  byId("withdraw").onclick = () => act(() => judge("withdraw"));
  byId("rubric").onchange = ({ target }) => act(() => judge("toggle", { item: target.name }));
  byId("comments").onchange = ({ target }) => act(() => toggleComment(target.value));
  onButtons(byId("mark-conflict"), ({ value }) => act(() => judge("choose", { decision: value })));
  onButtons(byId("rubric-disputes"), ({ value }) => act(() => changeRubric(JSON.parse(value))));
  byId("all-code").querySelector("summary").onclick = (event) => {
    event.preventDefault();
    act(toggleCode);
  };
}

function listenToMenus() {
  onChoice(byId("question"), (index) => {
    const chosen = page.questions[index];
    // The list may be loaded again before this choice has its turn.
    act(() => openQuestion(findQuestion(chosen), currentStudent()));
  });
  onChoice(byId("student"), (index) => {
    const { student } = page.view.rows[index];
    act(() => openAnswerOf(student));
  });
  byId("hide-names").checked = localStorage.getItem("hide names") === "true";
  byId("hide-names").onchange = () => {
    localStorage.setItem("hide names", areNamesHidden());
    act(() => {
      drawStudentMenu();
      drawMark();
    });
  };
}

function findQuestion(wanted) {
  return page.questions.find((question) => isSameQuestion(question, wanted));
}

// Opens what the address names, or else the TA's last place, or else the first work to do.
async function openAddress() {
  clearError();
  const place = new URLSearchParams(location.hash.slice(1) || recall("place") || "");
  const question = findQuestion({ notebook: place.get("notebook"), id: place.get("question") });
  if (!question) return openQuestion(questionToStartOn());
  await openQuestion(question, place.get("student"));
  // The link to a draft in the editor names no student.
  if (!place.has("student") && hasDraftsInEditor()) openEditor();
}

async function refreshCounts() {
  await loadQuestions();
  drawProgress();
}

onKeys(handleKey);
listenToMarkPanel();
listenToMenus();
listenToBoxes();
listenToEditor();
window.onhashchange = () => act(openAddress);
act(async () => {
  await loadQuestions();
  await openAddress();
  watchGradebook((version) => {
    if (version !== page.version && !hasError()) act(catchUp);
    else if (page.areCountsStale) act(refreshCounts);
  });
});
