// Sends a change to the rubric, which rubric_changes.py checks and saves.
import { about } from "../common/addresses.js";
import { post } from "../common/server.js";
import { showQuestion } from "./showing.js";
import { currentStudent, page } from "./state.js";

// Asks the TA first if the change moves any mark. Returns whether it was made.
export async function changeRubric(change) {
  const preview = await post("preview", about(page.question), change);
  const effects = effectsInWords(preview);
  if (effects && !confirm(`This ${effects}. You can undo it. Go on?`)) return false;
  const view = await post("decide", about(page.question), change);
  await showQuestion(page.question, view, currentStudent());
  return true;
}

function effectsInWords({ up, down, sentBack, finished }) {
  const effects = [];
  if (up || down) effects.push(`changes ${counted(up + down, "mark")} (${up} up, ${down} down)`);
  if (sentBack) effects.push(`sends ${counted(sentBack, "marked answer")} back for a look`);
  if (finished) effects.push(`makes ${counted(finished, "waiting mark")} final`);
  return effects.join(", and ");
}

function counted(number, noun) {
  return number === 1 ? `1 ${noun}` : `${number} ${noun}s`;
}
