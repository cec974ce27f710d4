// The dialog in which a TA changes the rubric, and the comments, for everyone.
import { $, element, enqueue, redraw } from "./common.js";
import { draft, drafts, forgetDraft, keepDraft } from "./memory.js";
import { ask, page, thisQuestion } from "./state.js";

export const hooks = { afterChange: async () => {} };
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

// Asks first if the change moves any mark. Returns whether it was made.
export async function changeRubric(request) {
  const { up, down, sentBack, finished } = await ask("preview", {}, request);
  const effects = [
    up + down && `changes ${count(up + down, "mark")} (${up} up, ${down} down)`,
    sentBack && `sends ${count(sentBack, "marked answer")} back for a look`,
    finished && `makes ${count(finished, "waiting mark")} final`,
  ].filter(Boolean);
  if (effects.length && !confirm(`This ${effects.join(", and ")}. You can undo it. Go on?`)) return false;
  await hooks.afterChange(await ask("decide", {}, request));
  return true;
}

const button = (name, text, request, properties = {}) =>
  element("button", { name, ...properties, onclick: () => enqueue(() => changeRubric(request())) }, text);

const NEW_ITEM_BOXES = ["new-text", "new-note", "new-points"];
export const hasDraftsInEditor = () => drafts().some(({ place }) => place === thisQuestion());

// A box that Enter saves. Until then its text is a draft, and is marked as one.
function box(name, saved, label, request, properties = {}) {
  const input = element("input", { name, value: draft(thisQuestion(), name) ?? saved, ariaLabel: label, ...properties });
  const save = () => {
    const text = input.value;
    enqueue(async () => {
      if (text === String(saved) || (await changeRubric(request(text)))) forgetDraft(thisQuestion(), name);
      drawEditor();
    });
  };
  const saver = element("button", { name: `save ${name}`, onclick: save }, "Save");
  const showState = () => (saver.hidden = !input.classList.toggle("unsaved", input.value !== String(saved)));
  input.oninput = () => (keepDraft(thisQuestion(), name, input.value, String(saved)), showState());
  input.onkeydown = ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) save();
    if (key === "Escape" && input.classList.contains("number")) forgetDraft(thisQuestion(), name);
  };
  showState();
  return [input, saver];
}

// Shown only where it differs from what is typed. The server has already made the HTML safe.
function asStudentsSee({ text, html }) {
  const shown = element("span", { innerHTML: html });
  const isPlain = !shown.childElementCount && shown.textContent === text;
  return isPlain ? "" : element("div", { className: "as-seen" }, "Students see: ", shown);
}

function itemLine(item, index) {
  const about = (kind, value) => ({ kind, about: item.id, value, replaces: item.decided[kind] });
  const move = (step, sign, ariaLabel) => button(`${ariaLabel} ${item.id}`, sign, () => {
    const order = page.view.rubric.map(({ id }) => id).filter((id) => id !== item.id);
    order.splice(Math.max(0, index + step), 0, item.id);
    return { kind: "order", about: "", value: order };
  }, { ariaLabel });
  const reworded = (changes) => {
    // An earlier save in the queue may have changed the item's other box.
    const { text, note, decided } = page.view.rubric.find(({ id }) => id === item.id) ?? item;
    return { kind: "wording", about: item.id, value: { text, note, ...changes }, replaces: decided.wording };
  };
  const first = element("div", { className: "line" },
    ...box(`wording ${item.id}`, item.text, "Text", (text) => reworded({ text })),
    ...box(`points ${item.id}`, item.points, "Value", (text) => about("points", text), { className: "number" }),
    move(-1, "↑", "Move up"), move(1, "↓", "Move down"),
    button(`removed ${item.id}`, "Remove", () => about("removed", true)),
    item.sendsBack ? button(`waive ${item.id}`, "Keep older marks", () => ({ kind: "waived", about: item.id, value: true })) : "");
  const second = element("label", { className: "line note" }, "For markers only:",
    ...box(`note ${item.id}`, item.note, "Note to markers", (note) => reworded({ note })));
  return element("li", { className: "item" }, first, asStudentsSee(item), second);
}

const removedLine = (item) => element("li", { className: "line" }, element("s", {}, item.text),
  button(`removed ${item.id}`, "Restore", () => ({ kind: "removed", about: item.id, value: null })));

function commentLine(comment) {
  const boxes = box(`reword ${comment.name}`, comment.text, "Comment", (value) => ({ kind: "comment", about: comment.name, value }));
  return element("li", {}, element("div", { className: "line" }, ...boxes), asStudentsSee(comment));
}

export function drawEditor() {
  const { rubric, removed, comments, changes, points, itemsSum } = page.view;
  $("editor-sum").textContent = itemsSum === points ? "" : `The items add up to ${itemsSum}, and the question is still out of ${points}.`;
  redraw($("editor-items"), [...rubric.map(itemLine), ...removed.map(removedLine)]);
  redraw($("editor-comments"), comments.map(commentLine));
  redraw($("changes"), changes.map(({ by, summary, name, undo }) => element("li", { className: "line" },
    element("span", {}, `${by}: ${summary}`), button(`undo ${name}`, "Undo", () => undo))));
  for (const id of NEW_ITEM_BOXES) $(id).value = draft(thisQuestion(), id) ?? "";
}

export function openEditor() {
  if (page.task.kind !== "written") return;
  drawEditor();
  $("editor").showModal();
  $("editor").querySelector("input").focus();
}

function addItem() {
  const [text, note, points] = NEW_ITEM_BOXES.map((id) => $(id).value);
  const value = { text, note, points, review: $("new-review").checked };
  enqueue(async () => {
    // A second press finds the text gone, and adds nothing.
    if (draft(thisQuestion(), "new-text") !== text && text.trim()) return;
    if (!(await changeRubric({ kind: "added", about: "", value }))) return;
    for (const id of NEW_ITEM_BOXES) forgetDraft(thisQuestion(), id);
    drawEditor();
    $("new-text").focus();
  });
}

for (const id of NEW_ITEM_BOXES) {
  $(id).oninput = () => keepDraft(thisQuestion(), id, $(id).value);
  $(id).addEventListener("keydown", ({ key }) => key === "Enter" && ($("new-points").value ? addItem() : $("new-points").focus()));
}
$("add-item").onclick = addItem;
$("close-editor").onclick = () => $("editor").close();
