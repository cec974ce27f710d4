// Asks the server, whose routes are in server.py. A refusal is thrown, in the server's words.
import { byId } from "./dom.js";
import { clearError } from "./errors.js";
import { untilPointerIsReleased } from "./input.js";
import { isBusy } from "./queue.js";

const PULSE_MILLISECONDS = 2000;
const NOT_RUNNING = "The server is not running. Start statml mark again, and open its new address.";

export function get(path, query = {}) {
  return request(path, query);
}

export async function post(path, query, body) {
  const reply = await request(path, query, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  clearError();
  return reply;
}

async function request(path, query, options) {
  try {
    const response = await fetch(`${path}?${new URLSearchParams(query)}`, options).catch(() => {
      throw new Error(NOT_RUNNING);
    });
    const reply = await response.json().catch(() => {
      throw new Error(`The server answered ${response.status}.`);
    });
    if (!response.ok) throw new Error(reply.error);
    return reply;
  } finally {
    await untilPointerIsReleased();
  }
}

// A value that changes whenever anything saves to the gradebook.
export async function gradebookVersion() {
  const pulse = await get("pulse");
  return pulse.version;
}

// Calls `compare` with the gradebook's version, every so often and whenever the tab comes back.
export function watchGradebook(compare) {
  async function takePulse() {
    if (document.hidden) return;
    let pulse;
    try {
      pulse = await get("pulse");
    } catch (error) {
      byId("tables").textContent = error.message;
      return;
    }
    byId("tables").textContent = pulse.tables;
    if (!isBusy()) compare(pulse.version);
  }
  setInterval(takePulse, PULSE_MILLISECONDS);
  window.addEventListener("focus", takePulse);
  document.addEventListener("visibilitychange", takePulse);
}
