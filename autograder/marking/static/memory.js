// What the browser keeps over a reload: the TA's place, and text that is typed but not yet saved.
const prefix = document.body.dataset.store;

export const recall = (name) => JSON.parse(localStorage.getItem(`${prefix} ${name}`));
export const remember = (name, value) => localStorage.setItem(`${prefix} ${name}`, JSON.stringify(value));

// A draft is the text of one box at one place: a notebook, a question and, outside the rubric's editor, a student.
export const drafts = () => recall("unsaved") ?? [];
const isAt = (found, place, box) => found.box === box && found.place === place;
export const draft = (place, box) => drafts().find((found) => isAt(found, place, box))?.text;

function keepOnly(kept) {
  remember("unsaved", kept);
  window.dispatchEvent(new Event("drafts"));
}

// Text that is the same as what is saved is no draft.
export function keepDraft(place, box, text, saved = "") {
  const others = drafts().filter((found) => !isAt(found, place, box));
  keepOnly(text.trim() === saved ? others : [...others, { place, box, text }]);
}

export const forgetDraft = (place, box) => keepDraft(place, box, "");
