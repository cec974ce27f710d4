// Tells the server how the TA settles doubts. doubts/settling.py checks it and saves it.
import { gradebookVersion, post } from "../common/server.js";
import { catchUp, loadCards, showCard } from "./showing.js";
import { alikeCards, cardWithId, openCards, page } from "./state.js";

// For each settlement made on this page, the ids of its cards.
const undoStack = [];

// Settles the card on show, or all that are like it, and goes on to the next that is open.
export async function settle(action, value, reason) {
  const shown = page.card;
  if (!shown) return;
  const cards = page.isForAll ? alikeCards() : [shown];
  await save(cards, { action, value, reason });
  undoStack.push(cards.map((card) => card.id));
  // Before saying that nothing is in doubt, make sure.
  if (!openCards().length) await loadCards();
  await showCard(openCards().find((card) => card.order >= shown.order));
}

// Takes back the settlement of the card on show, or else the last one made here.
export async function undo() {
  const ids = isSettled(page.card) ? [page.card.id] : (undoStack.pop() ?? []);
  const cards = ids.map(cardWithId).filter(isSettled);
  if (!cards.length) return;
  await save(cards, { action: "undo" });
  await showCard(cardWithId(cards[0].id));
}

function isSettled(card) {
  return card?.settlements.length > 0;
}

async function save(cards, request) {
  // The stamps say what the TA had in sight. If a card has changed since, the server refuses.
  const inSight = cards.map(({ id, stamp, student }) => ({ id, stamp, student }));
  let reply;
  try {
    reply = await post("doubts/settle", {}, { ...request, cards: inSight });
  } catch (refusal) {
    if ((await gradebookVersion()) !== page.version) await catchUp();
    throw refusal;
  }
  const isOnlyChange = reply.versionBefore === page.version && !cards[0].affectsOthers;
  if (isOnlyChange) replaceCardsOfStudents(reply);
  else await loadCards();
}

// In a large class, this is much quicker than loading every card again.
function replaceCardsOfStudents({ students, cards, version }) {
  const untouched = page.cards.filter((card) => !students.includes(card.student));
  page.cards = [...untouched, ...cards].sort(byOrder);
  page.version = version;
}

function byOrder(first, second) {
  if (first.order === second.order) return 0;
  return first.order < second.order ? -1 : 1;
}
