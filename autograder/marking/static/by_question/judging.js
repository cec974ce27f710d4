// Tells the server what the TA does to an answer. judging.py works out what comes of it.
import { about } from "../common/addresses.js";
import { enqueue } from "../common/queue.js";
import { post } from "../common/server.js";
import { drawMark, hasComment } from "./mark_panel.js";
import { catchUp } from "./showing.js";
import { currentStudent, page } from "./state.js";

// Queues an action. If it is not done, drawing the mark again takes back a tick that it left.
export function act(action) {
  enqueue(action, drawMark);
}

export async function judge(action, details = {}) {
  const { answer, view, question } = page;
  // What the TA had in sight. If the answer or its mark has changed since, the server refuses.
  const inSight = { stamp: answer.stamp, seen: view.rubric.map((item) => item.id) };
  let reply;
  try {
    reply = await post("judge", about(question, currentStudent()), {
      action,
      ...inSight,
      ...details,
    });
  } catch (refusal) {
    // The refusal is the error to show, even if catching up fails too.
    await catchUp().catch(() => {});
    throw refusal;
  }
  const isOnlyChange = reply.versionBefore === page.version;
  if (isOnlyChange) {
    page.version = reply.version;
    page.matchedAt = performance.now();
  }
  Object.assign(answer, reply);
  drawMark();
}

export async function toggleItemAt(index) {
  const item = page.view.rubric[index];
  if (item) await judge("toggle", { item: item.id });
}

export function toggleComment(text) {
  return judge(hasComment(text) ? "uncomment" : "comment", { text });
}

// Like their buttons, the keys for credit are there only for an answer that goes by completion.
export async function setCredit(given) {
  if (page.answer.row.byCompletion) await judge("credit", { given });
}
