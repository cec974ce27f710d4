// Fetches the cards and their evidence, and keeps up with work from elsewhere.
import { studentAddress } from "../common/addresses.js";
import { byId } from "../common/dom.js";
import { get } from "../common/server.js";
import { drawCards } from "./drawing.js";
import { cardWithId, openCards, page } from "./state.js";

export async function loadCards() {
  const { cards, version, toMark } = await get("doubts/cards");
  page.cards = cards;
  page.version = version;
  byId("to-mark").textContent = `Answers left to mark: ${toMark}.`;
}

// Shows a card. Without one, it shows the first that is open, or says that none is.
export async function showCard(card = openCards()[0]) {
  let evidence = { html: "" };
  if (card) evidence = await get("doubts/evidence", { student: card.student, id: card.id });
  const isGone = evidence.html === null;
  if (isGone) {
    await loadCards();
    return showCard();
  }
  page.card = card;
  page.isForAll = false;
  byId("evidence").innerHTML = evidence.html;
  byId("evidence").scrollTop = 0;
  if (card) byId("to-student").href = studentAddress({ id: card.student });
  drawCards();
}

export async function stepCard(step) {
  const { cards, card } = page;
  const endOfList = step > 0 ? cards[0] : cards.at(-1);
  const next = card ? cards[cards.indexOf(card) + step] : endOfList;
  if (next) await showCard(next);
}

// Takes in what a regrade, a merge or another tab has saved.
export async function catchUp() {
  const before = page.card;
  await loadCards();
  page.card = cardWithId(before?.id);
  const isUnchanged = page.card && page.card.stamp === before.stamp;
  // Drawing the evidence again would empty its boxes.
  if (isUnchanged) drawCards();
  else await showCard(page.card);
}
