// Settles a doubt by what a TA enters: the days late, some scores, or an upload's authors.
import { byId } from "../common/dom.js";
import { onButtons } from "../common/input.js";
import { enqueue } from "../common/queue.js";
import { settle } from "./settling.js";
import { entryForm } from "./state.js";

// What is typed after `e`, while the box that it is meant for is still on the way.
let typedAhead;

export function listenToEntryForm() {
  onButtons(byId("evidence"), (button) => {
    if (button.closest(".entry")) submit();
  });
  byId("evidence").onkeydown = ({ key, target, isComposing }) => {
    if (!target.matches(".entry input") || isComposing) return;
    if (key === "Enter") submit();
    if (key === "Escape") target.blur();
  };
}

function submit() {
  const form = entryForm();
  document.activeElement.blur();
  enqueue(async () => {
    // After a double click, the first has already settled the doubt and taken its form away.
    if (form.isConnected) await settleBy(form);
  });
}

function settleBy(form) {
  const { action } = form.dataset;
  const value = action === "scores" ? scoresIn(form) : form.querySelector("input").value;
  return settle(action, value, form.querySelector("[name=reason]")?.value);
}

// The text of each box, by notebook and then by question.
function scoresIn(form) {
  const scores = {};
  for (const box of form.querySelectorAll("[data-question]")) {
    const { notebook, question } = box.dataset;
    scores[notebook] ??= {};
    scores[notebook][question] = box.value;
  }
  return scores;
}

// Goes to the form's first box once the queue gets there, and collects the keys until then.
export function startEntering() {
  const typed = { text: "", isSubmitted: false };
  typedAhead = typed;
  function stopCollecting() {
    // A later `e` may have begun collecting for another doubt.
    if (typedAhead === typed) typedAhead = undefined;
  }
  async function fillIn() {
    stopCollecting();
    const form = entryForm();
    if (!form) return;
    form.open = true;
    const box = form.querySelector("input");
    box.value += typed.text;
    if (typed.isSubmitted) await settleBy(form);
    else box.focus();
  }
  enqueue(fillIn, stopCollecting);
}

export function isCollectingKeys() {
  return typedAhead !== undefined;
}

export function collectKey(key) {
  if (key === "Enter") typedAhead.isSubmitted = true;
  else if (key === "Backspace") typedAhead.text = typedAhead.text.slice(0, -1);
  // A space keeps two scores from being read as one number.
  else if (key === "Tab") typedAhead.text += " ";
  else if (key.length === 1) typedAhead.text += key;
  if (key === "Enter" || key === "Escape") typedAhead = undefined;
}
