// Draws one answer's mark, and tells the server what the TA does. The server works out what comes of it.
import { $, element, enqueue, redraw } from "./common.js";
import { conflictOnAnswer, disputeOnRubric } from "./conflicts.js";
import { draft, forgetDraft, keepDraft } from "./memory.js";
import { ask, page, thisAnswer } from "./state.js";

const BOXES = ["comment", "adjustment", "override-score", "override-reason"];
export const hooks = { afterDrawing: () => {}, changeRubric: () => {}, catchUp: async () => {} };
export const act = (action) => enqueue(action, () => page.shown && drawMark());

function savedText(box) {
  const { adjustment, override } = page.shown;
  const values = { adjustment: adjustment || "", "override-score": override?.score, "override-reason": override?.reason };
  return String(values[box] ?? "");
}

const showIfUnsaved = (box) => $(box).classList.toggle("unsaved", draft(thisAnswer(), box) !== undefined);

export function drawMark() {
  const { view, shown } = page;
  const row = Object.assign(view.rows[page.place], shown.row);
  $("score").textContent = `${row.score ?? "–"} of ${view.points}${shown.isOverridden ? " (overridden)" : ""}`;
  const notes = [view.use, row.exemption && `Nobody need mark this: ${row.exemption}.`];
  notes.push(shown.isOverridden && view.rubric.length && "The override sets the score. Withdraw it to go by the rubric.");
  $("use").textContent = notes.filter(Boolean).join(" ");
  $("by-completion").hidden = !row.byCompletion;
  for (const box of BOXES) {
    if ($(box) !== document.activeElement) $(box).value = draft(thisAnswer(), box) ?? savedText(box);
    showIfUnsaved(box);
  }
  $("overriding").open ||= Boolean($("override-score").value || $("override-reason").value);
  redraw($("rubric"), view.rubric.map(rubricLine));
  drawComments();
  drawIssue();
  $("conflicts").replaceChildren(
    shown.conflict ? conflictOnAnswer(shown.conflict, ({ id }) => act(() => judge("choose", { decision: id }))) : "",
    ...view.disputes.map((dispute) => disputeOnRubric(dispute, ({ keep }) => act(() => hooks.changeRubric(keep)))));
  hooks.afterDrawing();
}

function tickBox(name, checked, action, ...label) {
  return element("label", {}, element("input", { type: "checkbox", name, checked, onchange: () => act(action) }), ...label);
}

// Here and below, the server has already made all HTML safe. It is the HTML that students get.
function rubricLine(item, index) {
  const isNew = page.shown.newItems.includes(item.id);
  const text = element("div", { innerHTML: item.html }, element("div", { className: "faint", innerHTML: item.noteHtml }));
  const label = [element("kbd", {}, `${index + 1}`), text];
  return element("li", { className: isNew ? "new" : "" }, tickBox(item.id, page.shown.ticked.includes(item.id), () => toggleItem(item), ...label),
    element("b", {}, `${isNew ? "new: " : ""}${item.points}`));
}

function drawComments() {
  const { view, shown } = page;
  const isAmong = (comments, { text }) => comments.some((comment) => comment.text === text);
  view.comments.push(...shown.comments.filter((comment) => !isAmong(view.comments, comment)));
  $("past-comments").replaceChildren(...view.comments.map(({ text }) => new Option(text)));
  redraw($("comments"), view.comments.map((comment) => {
    const toggle = () => judge(isAmong(page.shown.comments, comment) ? "uncomment" : "comment", { text: comment.text });
    return element("li", {}, tickBox(comment.name, isAmong(shown.comments, comment), toggle, element("span", { innerHTML: comment.html })));
  }));
}

function drawIssue() {
  const { row, earlier, override, isOutdated, earlierHtml } = page.shown;
  $("issue").hidden = !row.showsIssue;
  $("issue").replaceChildren(element("b", {}, `This answer ${row.issue}.`),
    ...earlier.map((text) => element("div", {}, text)),
    earlier.length ? element("div", {}, `Press y to keep that ${override ? "override" : "mark"}, or mark it afresh.`) : "");
  $("versions").classList.toggle("changed", row.showsIssue && isOutdated && Boolean(earlierHtml));
}

// The stamp and the items say what the TA had in sight. If the answer has changed since, the server refuses.
async function judge(action, details = {}) {
  const { shown, view } = page;
  const request = { action, stamp: shown.stamp, seen: view.rubric.map((item) => item.id), ...details };
  const reply = await ask("judge", { student: shown.row.student }, request).catch(async (refusal) => {
    await hooks.catchUp().catch(() => {});
    throw refusal;
  });
  if (reply.versionBefore === page.version) Object.assign(page, { version: reply.version, matchedAt: performance.now() });
  Object.assign(shown, reply);
  drawMark();
}

export const toggleItem = (item) => item && judge("toggle", { item: item.id });
const setCredit = (given) => page.shown.row.byCompletion && judge("credit", { given });

export const markActions = {
  f: () => judge("full"),
  0: () => judge("mark", { items: [] }),
  y: () => judge("keep"),
  u: () => judge("unmark"),
  g: () => setCredit(true),
  x: () => setCredit(false),
};

// Where each box's text was typed. Text typed ahead is meant for an answer that is not yet on show.
const typedAt = {};

// Saves the text of some boxes. It stays a draft until the server has it, and comes back if not.
function commit(boxes, save) {
  const texts = boxes.map((box) => $(box).value);
  const places = boxes.map((box) => typedAt[box] ?? thisAnswer());
  const forgetDrafts = () => boxes.forEach((box, index) => {
    for (const place of [places[index], thisAnswer()]) if (draft(place, box) === texts[index]) forgetDraft(place, box);
  });
  if (boxes[0] === "comment") $("comment").value = "";
  enqueue(async () => {
    await save(...texts);
    forgetDrafts();
    drawMark();
  }, () => {
    forgetDrafts();
    boxes.forEach((box, index) => {
      const kept = box === "comment" && draft(thisAnswer(), box);
      const text = kept && !kept.includes(texts[index]) ? `${texts[index]} ${kept}` : kept || texts[index];
      keepDraft(thisAnswer(), box, text, savedText(box));
    });
    drawMark();
  });
}

let isAdjusted = false;
const commitOverride = () => commit(["override-score", "override-reason"], (score, reason) => judge("override", { score, reason }));
const whenLeft = {
  comment: () => $("comment").value.trim() && commit(["comment"], (text) => judge("comment", { text })),
  adjustment: () => isAdjusted && commit(["adjustment"], (adjustment) => judge("adjust", { adjustment })),
};

for (const box of BOXES) {
  $(box).onfocus = () => delete typedAt[box];
  $(box).oninput = () => {
    // The page has moved on while this text was being typed, so its draft moves too.
    if (typedAt[box] && typedAt[box] !== thisAnswer()) forgetDraft(typedAt[box], box);
    typedAt[box] = thisAnswer();
    keepDraft(thisAnswer(), box, $(box).value, savedText(box));
    showIfUnsaved(box);
    isAdjusted ||= box === "adjustment";
  };
  $(box).onblur = () => {
    if (!document.hasFocus()) return; // The TA has only turned to another window.
    whenLeft[box]?.();
    isAdjusted = false;
  };
  $(box).onkeydown = (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.stopPropagation();
    isAdjusted = event.key === "Enter" && box === "adjustment";
    if (event.key === "Escape") {
      forgetDraft(typedAt[box] ?? thisAnswer(), box);
      $(box).value = savedText(box);
      showIfUnsaved(box);
    } else if (box === "override-score" && !$("override-reason").value) return $("override-reason").focus();
    else if (box.startsWith("override")) commitOverride();
    $(box).blur();
  };
}
$("override").onclick = commitOverride;
const buttons = { accept: "y", unmark: "u", "give-credit": "g", "refuse-credit": "x" };
for (const [id, key] of Object.entries(buttons)) $(id).onclick = () => act(markActions[key]);
$("withdraw").onclick = () => act(() => judge("withdraw"));
