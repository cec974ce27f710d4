// What the page of doubts is showing, for its modules to share.
import { byId } from "../common/dom.js";

export const page = {
  // A card for each doubt, as doubts/cards.py describes them, and the one on show, if any.
  cards: [],
  card: undefined,
  // The version of the gradebook that the page is known to match.
  version: "",
  // Whether the next settlement is for all the cards that are like the one on show.
  isForAll: false,
};

export function cardWithId(id) {
  return page.cards.find((card) => card.id === id);
}

export function openCards() {
  return page.cards.filter((card) => card.isOpen);
}

// The card on show, with the open cards that can be settled together with it.
export function alikeCards() {
  const shown = page.card;
  if (shown.affectsOthers) return [shown];
  return page.cards.filter((card) => card === shown || (card.isOpen && card.group === shown.group));
}

// The part of the evidence in which a TA enters days, scores or authors, if it has one.
export function entryForm() {
  return byId("evidence").querySelector(".entry");
}
