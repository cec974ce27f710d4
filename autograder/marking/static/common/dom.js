// Finds, makes and replaces the elements of a page.
//
// Whatever these pages assign to innerHTML comes from the server, which has made it safe.
// All other text goes in as text.

export function byId(id) {
  return document.getElementById(id);
}

export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  Object.assign(node, properties);
  node.append(...children);
  return node;
}

// Replaces a list's lines. The focus and the cursor go back to the control with the same `name`.
export function replaceLines(list, lines) {
  const focused = document.activeElement;
  const hadFocus = list.contains(focused);
  list.replaceChildren(...lines);
  if (!hadFocus) return;

  const controls = [...list.querySelectorAll("[name]")];
  const successor = controls.find((control) => control.name === focused.name);
  successor?.focus();
  if (successor?.type === "text") {
    successor.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
}

// Waits for the action that is running to end, or the browser would ask before leaving the page.
export function followLink(link) {
  setTimeout(() => link?.click());
}
