// Runs a TA's actions one at a time, and says at the top right whether everything is saved.
// So a key that is typed ahead lands on the answer that it was meant for.
import { byId, element } from "./dom.js";
import { hasError, showError } from "./errors.js";
import { allDrafts, forgetDraft } from "./memory.js";

const DRAFT_CHARACTERS_SHOWN = 12;

let queue = Promise.resolve();
let waitingCount = 0;
let failureCount = 0;

export function isBusy() {
  return waitingCount > 0;
}

// `ifNotDone` is called if the action fails, or if it is dropped because an earlier one failed.
export function enqueue(action, ifNotDone = () => {}) {
  const failuresBefore = failureCount;
  waitingCount++;
  drawStatus();
  queue = queue.then(async () => {
    try {
      // After a failure, what was typed ahead would land on the wrong answer.
      if (failureCount === failuresBefore) await action();
      else ifNotDone();
    } catch (error) {
      failureCount++;
      showError(`${error.message} Nothing was saved. Try again, or press Esc to go on.`);
      ifNotDone();
    }
    waitingCount--;
    drawStatus();
  });
}

// Text that is still in a box, on this answer or on any other, is never called saved.
function drawStatus() {
  const status = byId("saved");
  const drafts = allDrafts();
  if (isBusy()) status.textContent = "Working…";
  else if (drafts.length) status.replaceChildren(linkToFirst(drafts), discardButton(drafts[0]));
  else status.textContent = hasError() ? "" : "All saved";
}

function linkToFirst([first, ...others]) {
  let label = `Not saved: “${first.text.slice(0, DRAFT_CHARACTERS_SHOWN)}”`;
  if (others.length) label += ` and ${others.length} more`;
  return element("a", { href: `./#${first.place}`, className: "unsaved" }, label);
}

function discardButton({ place, box }) {
  function discard() {
    forgetDraft(place, box);
    window.dispatchEvent(new CustomEvent("draft-discarded", { detail: { place, box } }));
  }
  const button = element("button", { onclick: discard }, "Discard");
  // The button must not take the focus, because leaving a box saves its text.
  button.onmousedown = (event) => event.preventDefault();
  return button;
}

window.addEventListener("drafts-changed", drawStatus);
// Another tab may have changed the drafts.
window.addEventListener("storage", drawStatus);
window.addEventListener("beforeunload", (event) => {
  if (isBusy()) event.preventDefault();
});
if (allDrafts().length) drawStatus();
