// The page on which a TA settles doubts. Start here: this file ties each key to its action.
import { byId, followLink } from "../common/dom.js";
import { clearError } from "../common/errors.js";
import { indexOfDigit, onButtons, onKeys } from "../common/input.js";
import { enqueue } from "../common/queue.js";
import { watchGradebook } from "../common/server.js";
import { drawCards } from "./drawing.js";
import { collectKey, isCollectingKeys, listenToEntryForm, startEntering } from "./entering.js";
import { settle, undo } from "./settling.js";
import { catchUp, loadCards, showCard, stepCard } from "./showing.js";
import { cardWithId, page } from "./state.js";

const SCROLL_PIXELS = 120;
// The server refuses a remedy that does not fit the doubt.
const ACTION_OF_KEY = {
  y: () => settle("accept"),
  x: () => settle("leave out"),
  a: toggleForAll,
  u: undo,
  ArrowRight: () => stepCard(1),
  ArrowLeft: () => stepCard(-1),
  ArrowDown: () => byId("evidence").scrollBy(0, SCROLL_PIXELS),
  ArrowUp: () => byId("evidence").scrollBy(0, -SCROLL_PIXELS),
  m: () => followLink(byId("to-question")),
  v: () => followLink(byId("to-student")),
  p: () => followLink(byId("to-overview")),
  Escape: clearError,
};

function toggleForAll() {
  if (!page.card) return;
  page.isForAll = !page.isForAll;
  drawCards();
}

function handleKey(key) {
  const optionIndex = indexOfDigit(key);
  if (isCollectingKeys()) collectKey(key);
  else if (key === "e") startEntering();
  else if (key in ACTION_OF_KEY) enqueue(ACTION_OF_KEY[key]);
  else if (optionIndex !== undefined) enqueue(() => settle("option", optionIndex));
  else return false;
  return true;
}

// The server sends a first visit here. If the address names an answer, that is where to go.
if (location.hash) location.replace(`./${location.hash}`);

onKeys(handleKey);
onButtons(byId("remedies"), ({ value }) => handleKey(value));
onButtons(byId("doubt-list"), ({ value }) => enqueue(() => showCard(cardWithId(value))));
listenToEntryForm();
enqueue(async () => {
  await loadCards();
  await showCard();
  watchGradebook((version) => {
    if (version !== page.version) enqueue(catchUp);
  });
});
