// What the pages share: one queue of actions, requests to the server, and the keyboard.
import { drafts, forgetDraft } from "./memory.js";

export const $ = (id) => document.getElementById(id);
const PULSE_MILLISECONDS = 2000;
let queue = Promise.resolve();
let waiting = 0;
let generation = 0;

// Every action joins one queue, so keys typed ahead land on the answer that they were meant for.
export function enqueue(action, ifNotDone = () => {}) {
  const mine = generation;
  waiting++;
  showStatus();
  queue = queue.then(async () => {
    try {
      // After a failure, what was typed ahead is dropped: it would land on the wrong answer.
      await (mine === generation ? action() : ifNotDone());
    } catch (error) {
      generation++;
      showError(`${error.message} Nothing was saved. Try again, or press Esc to go on.`);
      ifNotDone();
    }
    waiting--;
    showStatus();
  });
}

// Text that is still in a box, on this answer or on any other, is never called saved.
function showStatus() {
  const [first, ...others] = drafts();
  if (waiting) $("saved").textContent = "Working…";
  else if (!first) $("saved").textContent = $("error").hidden ? "All saved" : "";
  else {
    const label = `Not saved: “${first.text.slice(0, 12)}”${others.length ? ` and ${others.length} more` : ""}`;
    const discard = () => (forgetDraft(first.place, first.box), window.dispatchEvent(new Event("discarded")));
    $("saved").replaceChildren(element("a", { href: `./#${first.place}`, className: "unsaved" }, label), " ", element("button", { onclick: discard }, "Discard"));
  }
}
for (const name of ["drafts", "storage"]) window.addEventListener(name, showStatus);
if (drafts().length) showStatus();

// What follows the # in the address of a question, or of one answer to it.
export const addressOf = (task, student) => `${new URLSearchParams({ notebook: task.notebook, question: task.id, ...(student && { student }) })}`;

export function showError(text) {
  for (const box of document.querySelectorAll("[role=alert]")) Object.assign(box, { textContent: text, hidden: !text });
}

// A click is lost if its target moves or is replaced between press and release. So no answer from
// the server is drawn while a button is down. A menu is left out: it never reports the release.
let released = Promise.resolve();
export let lastInput = "keyboard";
window.addEventListener("pointerdown", ({ target, button }) => {
  lastInput = "pointer";
  if (button !== 0 || target.closest("select")) return;
  released = new Promise((resolve) => {
    const done = new AbortController();
    const end = () => (done.abort(), setTimeout(resolve));
    for (const name of ["pointerup", "pointercancel", "keydown", "blur"]) window.addEventListener(name, end, { signal: done.signal });
  });
}, true);

export async function askAbout(task, path, query = {}, body = undefined) {
  const about = task ? { notebook: task.notebook, question: task.id } : {};
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`${path}?${new URLSearchParams({ ...about, ...query })}`, post).catch(() => undefined);
  const data = await response?.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  await released;
  if (!response) throw new Error("The server is not running. Start statml mark again, and open its new address.");
  if (!response.ok) throw new Error(data.error);
  if (body) showError("");
  return data;
}

// Calls `check` with the gradebook's version, every so often and whenever the tab comes back.
export function watchGradebook(check) {
  async function look() {
    if (document.hidden) return;
    const pulse = await askAbout(null, "pulse").catch((error) => ({ tables: error.message }));
    $("tables").textContent = pulse.tables;
    if (pulse.version && !waiting) check(pulse.version);
  }
  setInterval(look, PULSE_MILLISECONDS);
  window.addEventListener("focus", look);
  document.addEventListener("visibilitychange", look);
}

// Gives `handle` each key that is not meant for a box or a menu. It returns whether it took the key.
export function onKeys(handle) {
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    lastInput = "keyboard";
    if (event.ctrlKey !== event.altKey || event.metaKey) return; // Both together are AltGr.
    if (target.matches("select") && ["Enter", "Escape"].includes(key)) target.blur();
    // For a moment after a dialog closes, its box still has the focus.
    const isInABox = target.matches("select, input:not([type=checkbox])") && !target.closest("dialog");
    if (isInABox || document.querySelector("dialog[open]")) return;
    if (handle(key, event)) event.preventDefault();
  });
}

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Replaces a list's lines. The focus goes back to the control that has the same `name`.
export function redraw(list, lines) {
  const focused = list.contains(document.activeElement) ? document.activeElement : undefined;
  list.replaceChildren(...lines);
  const twin = focused?.name && [...list.querySelectorAll("[name]")].find((control) => control.name === focused.name);
  twin?.focus?.();
  if (twin?.type === "text") twin.setSelectionRange(focused.selectionStart, focused.selectionEnd);
}

window.addEventListener("beforeunload", (event) => waiting && event.preventDefault());
