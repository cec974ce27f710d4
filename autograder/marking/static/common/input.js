// Listens to the keyboard and the mouse.

const MAIN_BUTTON = 0;
const EVENTS_THAT_END_A_PRESS = ["pointerup", "pointercancel", "keydown", "blur"];

let wasPointerUsedLast = false;
let pointerRelease = Promise.resolve();

// Gives `handle` each key that is not meant for a box, a menu or a dialog.
// `handle` returns whether it took the key.
export function onKeys(handle) {
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    wasPointerUsedLast = false;
    if (isBrowserShortcut(event)) return;
    if (target.matches("select") && (key === "Enter" || key === "Escape")) target.blur();
    if (takesTyping(target) || document.querySelector("dialog[open]")) return;
    if (handle(key, event)) event.preventDefault();
  });
}

function isBrowserShortcut({ ctrlKey, altKey, metaKey }) {
  // Ctrl with Alt is AltGr, which many keyboards need for [ and ].
  return metaKey || ctrlKey !== altKey;
}

function takesTyping(target) {
  // For a moment after a dialog closes, its box still has the focus.
  return target.matches("select, input:not([type=checkbox])") && !target.closest("dialog");
}

// The place in a numbered list that a key from 1 to 9 stands for. Undefined for any other key.
export function indexOfDigit(key) {
  return /^[1-9]$/.test(key) ? Number(key) - 1 : undefined;
}

// Calls `choose` with the number that is the value of the chosen option.
export function onChoice(menu, choose) {
  menu.onchange = () => {
    // After a choice by mouse, the next key is meant for the page.
    if (wasPointerUsedLast) menu.blur();
    choose(Number(menu.value));
  };
}

// Calls `handle` with any button in `container` that is clicked, however often they are redrawn.
export function onButtons(container, handle) {
  container.onclick = ({ target }) => {
    const button = target.closest("button");
    if (button) handle(button);
  };
}

// A click is lost if its target moves or is replaced between press and release.
// So a reply from the server waits for this before it is drawn.
export function untilPointerIsReleased() {
  return pointerRelease;
}

function notePress({ target, button }) {
  wasPointerUsedLast = true;
  // A menu never reports the release.
  if (button !== MAIN_BUTTON || target.closest("select")) return;
  pointerRelease = new Promise((resolve) => {
    const listening = new AbortController();
    function end() {
      listening.abort();
      setTimeout(resolve); // The click comes just after the release.
    }
    for (const name of EVENTS_THAT_END_A_PRESS) {
      window.addEventListener(name, end, { signal: listening.signal });
    }
  });
}

window.addEventListener("pointerdown", notePress, { capture: true });
