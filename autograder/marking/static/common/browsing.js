// Moves through a page that the server draws whole: one student's work, or the overview.
// The keyboard goes from one stop to the next. A stop is an answer, or a row of a table.
import { byId } from "./dom.js";
import { clearError } from "./errors.js";
import { onKeys } from "./input.js";
import { watchGradebook } from "./server.js";

export const main = document.querySelector("main");
export const stops = [...document.querySelectorAll(".stop")];

export function currentStop() {
  return document.activeElement.closest(".stop");
}

// Reloads the page, and brings back what was open and how far it was scrolled.
export function reload() {
  const openNames = stops.filter((stop) => stop.open).map((stop) => stop.dataset.name);
  history.replaceState({ openNames, scrollTop: main.scrollTop }, "");
  // After the action that is running, or the browser would ask before leaving the page.
  setTimeout(() => location.reload());
}

// This is no element's id, since the browser would then take the focus away.
function hashOf(stop) {
  return `#at-${stop.dataset.name}`;
}

function focusOn(stop) {
  stop?.querySelector("summary, a").focus();
}

function moveBy(step) {
  focusOn(stops[stops.indexOf(currentStop()) + step]);
}

function goToMarking() {
  const link = currentStop()?.querySelector(".to-marking") ?? byId("to-question");
  link.click();
}

function restorePlace() {
  const beforeReload = history.state;
  const namedStop = stops.find((stop) => hashOf(stop) === location.hash);
  for (const stop of stops) {
    stop.open = beforeReload
      ? beforeReload.openNames.includes(stop.dataset.name)
      : stop === namedStop;
  }
  if (namedStop) {
    focusOn(namedStop);
    namedStop.scrollIntoView();
  } else {
    main.focus();
  }
  if (beforeReload) main.scrollTop = beforeReload.scrollTop;
}

// `keysOfPage` gives the action of each key that only this page has.
export function startBrowsing(keysOfPage) {
  const keys = {
    j: () => moveBy(1),
    k: () => moveBy(-1),
    m: goToMarking,
    v: () => byId("to-student").click(),
    b: () => byId("to-doubts").click(),
    p: () => byId("to-overview").click(),
    Escape: clearError,
    ...keysOfPage,
  };
  onKeys((key) => {
    keys[key]?.();
    return key in keys;
  });
  for (const stop of stops) {
    stop.addEventListener("focusin", () => history.replaceState(history.state, "", hashOf(stop)));
  }
  restorePlace();
  watchGradebook((version) => {
    if (version !== document.body.dataset.version) reload();
  });
}
