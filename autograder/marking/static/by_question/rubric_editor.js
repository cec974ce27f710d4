// The dialog in which a TA changes the rubric, and the comments, for everyone.
// Each control has a `name`, by which it keeps its focus and its draft when it is drawn again.
import { byId, element, replaceLines } from "../common/dom.js";
import { clearError } from "../common/errors.js";
import { allDrafts, draftText, forgetDraft, keepDraft } from "../common/memory.js";
import { enqueue } from "../common/queue.js";
import { changeRubric } from "./rubric_changes.js";
import { hasRubric, page, questionPlace } from "./state.js";

const NEW_ITEM_BOXES = ["new-text", "new-note", "new-points"];
const dialog = byId("editor");

export function isEditorOpen() {
  return dialog.open;
}

export function hasDraftsInEditor() {
  return allDrafts().some((draft) => draft.place === questionPlace());
}

export function openEditor() {
  if (!hasRubric(page.question)) return;
  drawEditor();
  dialog.showModal();
  dialog.querySelector("input").focus();
}

export function listenToEditor() {
  for (const box of NEW_ITEM_BOXES) {
    byId(box).oninput = () => keepDraft(questionPlace(), box, byId(box).value);
    byId(box).onkeydown = ({ key, isComposing }) => {
      if (key !== "Enter" || isComposing) return;
      if (byId("new-points").value) addItem();
      else byId("new-points").focus();
    };
  }
  byId("add-item").onclick = addItem;
  byId("close-editor").onclick = () => dialog.close();
  dialog.onclose = clearError;
  window.addEventListener("question-shown", () => {
    if (dialog.open) drawEditor();
  });
}

function drawEditor() {
  const { rubric, removed, comments, changes, points, itemsSum } = page.view;
  const mismatch = `The items add up to ${itemsSum}, and the question is still out of ${points}.`;
  byId("editor-sum").textContent = itemsSum === points ? "" : mismatch;
  replaceLines(byId("editor-items"), [...rubric.map(itemLine), ...removed.map(removedLine)]);
  replaceLines(byId("editor-comments"), comments.map(commentLine));
  replaceLines(byId("changes"), changes.map(changeLine));
  for (const box of NEW_ITEM_BOXES) byId(box).value = draftText(questionPlace(), box) ?? "";
}

function itemLine(item, index) {
  const changeWording = (text) => rewording(item, { text });
  const changeNote = (note) => rewording(item, { note });
  const changePoints = (points) => changeOf(item, "points", points);
  const wording = editable(`wording ${item.id}`, "Text", item.text, changeWording);
  const note = editable(`note ${item.id}`, "Note to markers", item.note, changeNote);
  const points = editable(`points ${item.id}`, "Value", String(item.points), changePoints);
  points.classList.add("points");
  const buttons = [
    moveButton(item, index - 1, "↑", "Move up"),
    moveButton(item, index + 1, "↓", "Move down"),
    changeButton(`removed ${item.id}`, "Remove", () => changeOf(item, "removed", true)),
  ];
  if (item.sendsBack) {
    const waiver = { kind: "waived", about: item.id, value: true };
    buttons.push(changeButton(`waive ${item.id}`, "Keep older marks", () => waiver));
  }
  const firstLine = element("div", { className: "line" }, wording, points, ...buttons);
  const secondLine = element("label", { className: "line note" }, "For markers only:", note);
  return element("li", { className: "item" }, firstLine, asStudentsSee(item), secondLine);
}

// `replaces` names the decisions that the TA had in sight. Any other stays, as a conflict.
function changeOf(item, kind, value) {
  return { kind, about: item.id, value, replaces: item.decided[kind] };
}

function rewording(item, newParts) {
  // An earlier save in the queue may have changed the item's other box.
  const latest = page.view.rubric.find(({ id }) => id === item.id) ?? item;
  return changeOf(latest, "wording", { text: latest.text, note: latest.note, ...newParts });
}

function moveButton(item, newIndex, arrow, label) {
  const button = changeButton(`${label} ${item.id}`, arrow, () => {
    const order = page.view.rubric.map(({ id }) => id).filter((id) => id !== item.id);
    order.splice(Math.max(0, newIndex), 0, item.id);
    return { kind: "order", about: "", value: order };
  });
  button.ariaLabel = label;
  return button;
}

function removedLine(item) {
  const restoring = { kind: "removed", about: item.id, value: null };
  const button = changeButton(`removed ${item.id}`, "Restore", () => restoring);
  return element("li", { className: "line" }, element("s", {}, item.text), button);
}

function commentLine(comment) {
  const changeFor = (text) => ({ kind: "comment", about: comment.name, value: text });
  const wording = editable(`reword ${comment.name}`, "Comment", comment.text, changeFor);
  return element("li", {}, wording, asStudentsSee(comment));
}

function changeLine({ by, summary, name, undo }) {
  const button = changeButton(`undo ${name}`, "Undo", () => undo);
  return element("li", { className: "line" }, element("span", {}, `${by}: ${summary}`), button);
}

// `makeChange` is called when the click's turn comes, so it sees the rubric as it is by then.
function changeButton(name, text, makeChange) {
  const onclick = () => enqueue(() => changeRubric(makeChange()));
  return element("button", { name, onclick }, text);
}

// A box, with a Save button while its text is a draft. `changeFor` turns its text into a change.
function editable(name, label, savedText, changeFor) {
  const value = draftText(questionPlace(), name) ?? savedText;
  const input = element("input", { name, value, ariaLabel: label });
  const saveButton = element("button", { name: `save ${name}`, onclick: save }, "Save");
  const line = element("div", { className: "line editable" }, input, saveButton);

  function save() {
    const text = input.value;
    enqueue(async () => {
      const isSaved = text === savedText || (await changeRubric(changeFor(text)));
      if (isSaved) forgetDraft(questionPlace(), name);
      drawEditor();
    });
  }
  function highlightIfUnsaved() {
    const isUnsaved = input.value !== savedText;
    input.classList.toggle("unsaved", isUnsaved);
    saveButton.hidden = !isUnsaved;
  }

  input.oninput = () => {
    keepDraft(questionPlace(), name, input.value, savedText);
    highlightIfUnsaved();
  };
  input.onkeydown = ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) save();
    // Esc closes the dialog. That gives up a number, but words are too much to lose.
    if (key === "Escape" && line.matches(".points")) forgetDraft(questionPlace(), name);
  };
  highlightIfUnsaved();
  return line;
}

// The typeset text, where it differs from what is typed.
function asStudentsSee({ text, html }) {
  const typeset = element("span", { innerHTML: html });
  const isAsTyped = typeset.childElementCount === 0 && typeset.textContent === text;
  return isAsTyped ? "" : element("div", { className: "as-seen" }, "Students see: ", typeset);
}

function addItem() {
  const item = {
    text: byId("new-text").value,
    note: byId("new-note").value,
    points: byId("new-points").value,
    review: byId("new-review").checked,
  };
  enqueue(async () => {
    // After a double click, the first has already added the item and cleared its draft.
    const isAddedAlready = item.text.trim() && draftText(questionPlace(), "new-text") !== item.text;
    if (isAddedAlready) return;
    const isAdded = await changeRubric({ kind: "added", about: "", value: item });
    if (!isAdded) return;
    for (const box of NEW_ITEM_BOXES) forgetDraft(questionPlace(), box);
    drawEditor();
    byId("new-text").focus();
  });
}
