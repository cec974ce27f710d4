// What the page that marks by question is showing, for its modules to share.
import { addressOf, askAbout } from "./common.js";

export const page = {
  questions: [],
  // The question that is open, and what the server says of it.
  task: undefined,
  view: undefined,
  // The place of the open answer in view.rows, and what the server says of it.
  place: 0,
  shown: undefined,
  // The version of the gradebook that the page is known to match.
  version: "",
  // When a save last showed that it matches.
  matchedAt: -Infinity,
};

export const ask = (...request) => askAbout(page.task, ...request);
export const thisQuestion = () => addressOf(page.task);
export const thisAnswer = () => addressOf(page.task, page.shown.row.student);
