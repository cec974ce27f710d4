// Shows an error at the top of the page, and in any dialog that covers it.
import { byId } from "./dom.js";

export function showError(text) {
  for (const box of document.querySelectorAll("[role=alert]")) {
    box.textContent = text;
    box.hidden = !text;
  }
}

export function clearError() {
  showError("");
}

export function hasError() {
  return !byId("error").hidden;
}
