// Saves what a TA types beside an answer: a comment, an adjustment or an override.
// Text is a draft from its first letter until the server has it, so none is ever lost.
import { byId } from "../common/dom.js";
import { clearError } from "../common/errors.js";
import { draftText, forgetDraft, keepDraft } from "../common/memory.js";
import { enqueue } from "../common/queue.js";
import { judge } from "./judging.js";
import { BOXES, drawMark, highlightIfUnsaved, savedText } from "./mark_panel.js";
import { answerPlace } from "./state.js";

// The answer that was on show when each box was last typed in.
// Text that is typed ahead is meant for a later answer, but its draft is kept under this one.
const placeOfTyping = new Map();
// Only passing through the adjustment's box does not send a refused draft again.
let shouldSaveAdjustment = false;

export function listenToBoxes() {
  for (const box of BOXES) {
    byId(box).onfocus = () => placeOfTyping.delete(box);
    byId(box).oninput = () => noteTyping(box);
    byId(box).onblur = () => saveOnLeaving(box);
    byId(box).onkeydown = (event) => handleKey(box, event);
  }
  byId("override").onclick = saveOverride;
  window.addEventListener("draft-discarded", ({ detail }) => clearDiscarded(detail));
}

function clearDiscarded({ place, box }) {
  const isBeingTyped = box === document.activeElement.id && place === placeOfDraft(box);
  if (isBeingTyped) cancelTyping(box);
  enqueue(() => {
    clearError();
    drawMark();
  });
}

function placeOfDraft(box) {
  return placeOfTyping.get(box) ?? answerPlace();
}

function noteTyping(box) {
  // If the page has moved on since the last letter, the draft moves with it.
  if (placeOfDraft(box) !== answerPlace()) forgetDraft(placeOfDraft(box), box);
  placeOfTyping.set(box, answerPlace());
  keepDraft(answerPlace(), box, byId(box).value, savedText(box));
  highlightIfUnsaved(box);
  if (box === "adjustment") shouldSaveAdjustment = true;
}

function handleKey(box, event) {
  if (event.isComposing) return;
  if (event.key === "Enter") finishTyping(box);
  else if (event.key === "Escape") cancelTyping(box);
  else return;
  event.stopPropagation();
}

function finishTyping(box) {
  if (box === "override-score" && !byId("override-reason").value) {
    byId("override-reason").focus();
    return;
  }
  if (box === "override-score" || box === "override-reason") saveOverride();
  if (box === "adjustment") shouldSaveAdjustment = true;
  byId(box).blur();
}

function cancelTyping(box) {
  forgetDraft(placeOfDraft(box), box);
  byId(box).value = savedText(box);
  highlightIfUnsaved(box);
  shouldSaveAdjustment = false;
  byId(box).blur();
}

function saveOnLeaving(box) {
  if (!document.hasFocus()) return; // The TA has only turned to another window.
  const text = byId(box).value;
  if (box === "comment" && text.trim()) {
    save([box], "comment", { text });
    byId(box).value = "";
  }
  if (box === "adjustment" && shouldSaveAdjustment) save([box], "adjust", { adjustment: text });
  shouldSaveAdjustment = false;
}

function saveOverride() {
  const details = { score: byId("override-score").value, reason: byId("override-reason").value };
  save(["override-score", "override-reason"], "override", details);
}

// Queues the action that saves these boxes' text. If it is not done, the text comes back.
function save(boxes, action, details) {
  const drafts = boxes.map((box) => ({ box, place: placeOfDraft(box), text: byId(box).value }));
  async function send() {
    await judge(action, details);
    drafts.forEach(forgetUnlessEdited);
    drawMark();
  }
  function giveBack() {
    drafts.forEach(forgetUnlessEdited);
    drafts.forEach(restoreOnThisAnswer);
    drawMark();
  }
  enqueue(send, giveBack);
}

// While the action waited, the TA may have typed something new in the box. That must stay.
function forgetUnlessEdited({ box, place, text }) {
  for (const candidate of [place, answerPlace()]) {
    if (draftText(candidate, box) === text) forgetDraft(candidate, box);
  }
}

function restoreOnThisAnswer({ box, text }) {
  const restored = box === "comment" ? joinedWithLaterComment(text) : text;
  keepDraft(answerPlace(), box, restored, savedText(box));
}

// The TA may have begun a second comment before the first came back. The box then holds both.
function joinedWithLaterComment(text) {
  const later = draftText(answerPlace(), "comment");
  if (!later) return text;
  return later.includes(text) ? later : `${text} ${later}`;
}
