// Draws the list of doubts, and the remedies of the one on show. main.js listens to the buttons.
import { byId, element } from "../common/dom.js";
import { alikeCards, entryForm, openCards, page } from "./state.js";

export function drawCards() {
  const { card, cards } = page;
  byId("left-to-settle").textContent = `Left to settle: ${openCards().length} of ${cards.length}`;
  byId("all-settled").hidden = Boolean(card);
  byId("doubt-heading").textContent = card ? titleOf(card) : "";
  byId("settlements").replaceChildren(...(card ? settlementLines(card) : []));
  byId("remedies").replaceChildren(...(card ? remedies(card) : []));
  drawList();
}

function titleOf({ label, question, notebooks }) {
  if (question) return `${label}: ${question}`;
  if (notebooks.length > 1) return `${label}: ${notebooks.length} notebooks`;
  return notebooks.length ? `${label}: ${notebooks[0]}` : label;
}

function settlementLines(card) {
  const lines = card.settlements.map((text) => element("p", {}, text));
  if (card.isOpen && lines.length) {
    lines.unshift(element("b", {}, "This is open again, as TAs disagree or more has come up."));
  }
  return lines;
}

function remedies(card) {
  const alikeCount = alikeCards().length;
  const line = [];
  if (page.isForAll) line.push(element("b", {}, `For all ${alikeCount}:`));
  if (card.canAccept) line.push(keyButton("y", "Accept as it stands"));
  line.push(...card.options.map((text, index) => keyButton(index + 1, text)));
  if (entryForm()) line.push(keyButton("e", entryForm().dataset.label));
  if (card.canLeaveOut) line.push(keyButton("x", "Leave it out"));
  if (alikeCount > 1) {
    line.push(keyButton("a", page.isForAll ? "Only this one" : `All ${alikeCount} alike`));
  }
  if (card.settlements.length) line.push(keyButton("u", "Undo"));
  return line;
}

// A button that does what its key does.
function keyButton(key, text) {
  return element("button", { value: key }, element("kbd", {}, key), ` ${text}`);
}

function drawList() {
  const chosen = new Set(page.isForAll && page.card ? alikeCards() : []);
  const lines = [];
  let group;
  for (const card of page.cards) {
    if (card.group !== group) lines.push(element("h2", {}, card.heading));
    group = card.group;
    lines.push(listButton(card, chosen.has(card)));
  }
  const list = byId("doubt-list");
  list.replaceChildren(...lines);
  list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

function listButton(card, isChosen) {
  const text = card.isOpen ? titleOf(card) : `✓ ${titleOf(card)}`;
  const button = element("button", { value: card.id }, text);
  button.classList.toggle("settled", !card.isOpen);
  button.classList.toggle("chosen", isChosen);
  if (card === page.card) button.ariaCurrent = "true";
  return button;
}
