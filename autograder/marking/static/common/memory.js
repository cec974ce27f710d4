// What the browser keeps over a reload: the TA's place, and text that is typed but not yet saved.

// Each results folder has a name of its own here.
const store = document.body.dataset.store;

export function recall(name) {
  return JSON.parse(localStorage.getItem(`${store} ${name}`));
}

export function remember(name, value) {
  localStorage.setItem(`${store} ${name}`, JSON.stringify(value));
}

// A draft is the unsaved `text` of one `box` at one `place`, as `placeOf` gives it.
export function allDrafts() {
  return recall("unsaved") ?? [];
}

export function draftText(place, box) {
  return allDrafts().find((draft) => draft.place === place && draft.box === box)?.text;
}

// Text that is the same as what is saved is no draft.
export function keepDraft(place, box, text, savedText = "") {
  const drafts = allDrafts().filter((draft) => draft.place !== place || draft.box !== box);
  if (text.trim() !== savedText) drafts.push({ place, box, text });
  remember("unsaved", drafts);
  window.dispatchEvent(new Event("drafts-changed"));
}

export function forgetDraft(place, box) {
  keepDraft(place, box, "");
}
