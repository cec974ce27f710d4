// The page on which a TA settles doubts, one at a time or all that are alike.
import { $, askAbout, element, enqueue, onKeys, showError, watchGradebook } from "./common.js";

const SCROLL_PIXELS = 120;
let cards = [];
// The card whose evidence is shown, if any.
let current;
// The version of the gradebook that the page is known to match.
let version = "";
// Whether the next settlement is for all the open cards that are like the current one.
let isForAll = false;
// The ids of the cards of each settlement made on this page, for undo.
const settled = [];

const ask = (path, query, body) => askAbout(null, `doubts/${path}`, query, body);
const cardWithId = (id) => cards.find((card) => card.id === id);
const placeOf = ({ question, notebooks }) => question || (notebooks.length > 1 ? `${notebooks.length} notebooks` : notebooks.join());
const entry = () => $("evidence").querySelector(".entry");

function alike() {
  if (current.topic === "owner") return [current];
  return cards.filter((card) => card === current || (card.isOpen && card.group === current.group));
}

async function load() {
  const reply = await ask("cards");
  ({ cards, version } = reply);
  $("to-mark").textContent = `Answers left to mark: ${reply.toMark}.`;
}

// Shows a card. If it has changed since the list was made, shows the first open one instead.
async function show(card) {
  const { html } = card ? await ask("evidence", { student: card.student, id: card.id }) : { html: "" };
  if (html === null) {
    await load();
    return show(cards.find((other) => other.isOpen));
  }
  current = card;
  isForAll = false;
  // The server has already made all HTML safe.
  $("evidence").innerHTML = html;
  $("evidence").scrollTop = 0;
  entry()?.querySelector("button").addEventListener("click", saveEntry);
  entry()?.addEventListener("keydown", onKeyInEntry);
  if (card) $("to-student").href = `student?${new URLSearchParams({ id: card.student })}`;
  draw();
}

function draw() {
  const open = cards.filter((card) => card.isOpen).length;
  $("left-to-settle").textContent = `Left to settle: ${open} of ${cards.length}`;
  $("all-settled").hidden = Boolean(current);
  $("doubt-heading").textContent = current ? `${current.label} ${placeOf(current)}` : "";
  drawSettlements();
  $("remedies").replaceChildren(...(current ? remedies() : []));
  drawList();
}

function drawSettlements() {
  const lines = current?.settlements ?? [];
  const warning = lines.length && current.isOpen ? [element("b", {}, "This is open again, as TAs disagree or more has come up.")] : [];
  $("settlements").replaceChildren(...warning, ...lines.map((line) => element("p", {}, line)));
}

function drawList() {
  const lines = cards.flatMap((card, index) => {
    const onclick = () => enqueue(() => show(cardWithId(card.id)));
    const line = element("button", { onclick, className: card.isOpen ? "" : "settled" }, `${card.isOpen ? "" : "✓ "}${card.label} ${placeOf(card)}`);
    if (card === current) line.ariaCurrent = "true";
    line.classList.toggle("chosen", isForAll && alike().includes(card));
    return card.group === cards[index - 1]?.group ? [line] : [element("h2", {}, card.heading), line];
  });
  $("doubt-list").replaceChildren(...lines);
  $("doubt-list").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

function remedies() {
  const offered = [];
  if (current.canAccept) offered.push(["y", "Accept as it stands"]);
  current.options.forEach((text, index) => offered.push([`${index + 1}`, text]));
  if (entry()) offered.push(["e", entry().dataset.label]);
  if (current.topic === "owner") offered.push(["x", "Leave it out"]);
  if (alike().length > 1) offered.push(["a", isForAll ? "Only this one" : `All ${alike().length} alike`]);
  if (current.settlements.length) offered.push(["u", "Undo"]);
  const buttons = offered.map(([key, text]) => element("button", { onclick: () => press(key) }, element("kbd", {}, key), ` ${text}`));
  return isForAll ? [element("b", {}, `For all ${alike().length}:`), ...buttons] : buttons;
}

async function save(targets, request) {
  const named = targets.map(({ id, stamp, student }) => ({ id, stamp, student }));
  const reply = await ask("settle", {}, { ...request, cards: named }).catch(async (error) => {
    if ((await askAbout(null, "pulse")).version !== version) await catchUp();
    throw error;
  });
  // Naming an upload's owner changes who is absent, and so other students' doubts.
  if (reply.versionBefore !== version || targets[0].topic === "owner") return load();
  const others = cards.filter((card) => !reply.students.includes(card.student));
  cards = [...others, ...reply.cards].sort((one, other) => (one.order > other.order) - (one.order < other.order));
  version = reply.version;
}

async function settle(action, value, reason) {
  if (!current) return;
  const [from, targets] = [current, isForAll ? alike() : [current]];
  await save(targets, { action, value, reason });
  settled.push(targets.map((card) => card.id));
  if (!cards.some((card) => card.isOpen)) await load();
  const open = cards.filter((card) => card.isOpen);
  await show(open.find((card) => card.order >= from.order) ?? open[0]);
}

// Takes back the settlement of the card on show, or else the last one made here.
async function undo() {
  const ids = current?.settlements.length ? [current.id] : (settled.pop() ?? []);
  const targets = ids.map(cardWithId).filter((card) => card?.settlements.length);
  if (!targets.length) return;
  await save(targets, { action: "undo" });
  await show(cardWithId(targets[0].id) ?? cards.find((card) => card.isOpen));
}

function settleByEntry(form) {
  const { action } = form.dataset;
  let value = form.querySelector("input").value;
  if (action === "scores") {
    value = {};
    for (const box of form.querySelectorAll("[data-question]")) (value[box.dataset.notebook] ??= {})[box.dataset.question] = box.value;
  }
  return settle(action, value, form.querySelector("[name=reason]")?.value);
}

function saveEntry() {
  const form = entry();
  document.activeElement.blur();
  enqueue(() => form.isConnected && settleByEntry(form));
}

function onKeyInEntry(event) {
  if (!event.target.matches("input") || event.isComposing) return;
  if (event.key === "Enter") saveEntry();
  if (event.key === "Escape") event.target.blur();
}

// What is typed after `e`, while its box is still on the way, goes into the box.
let typedAhead;

function enter() {
  const typed = (typedAhead = { text: "", isEntered: false });
  const stopCollecting = () => typedAhead === typed && (typedAhead = undefined);
  enqueue(() => {
    stopCollecting();
    if (!entry()) return;
    entry().open = true;
    const box = entry().querySelector("input");
    box.value += typed.text;
    return typed.isEntered ? settleByEntry(entry()) : box.focus();
  }, stopCollecting);
}

function collect(key) {
  if (key === "Enter") typedAhead.isEntered = true;
  else if (key === "Backspace") typedAhead.text = typedAhead.text.slice(0, -1);
  else if (key === "Tab") typedAhead.text += " ";
  else if (key.length === 1) typedAhead.text += key;
  if (["Enter", "Escape"].includes(key)) typedAhead = undefined;
}

function step(by) {
  const next = current ? cards[cards.indexOf(current) + by] : cards.at(by > 0 ? 0 : -1);
  return next && show(next);
}

async function catchUp() {
  const shown = current;
  await load();
  current = cardWithId(shown?.id);
  // Drawing the evidence again would empty its boxes.
  if (current && current.stamp === shown.stamp) draw();
  else await show(current ?? cards.find((card) => card.isOpen));
}

const goTo = (link) => setTimeout(() => $(link).click());
const actions = {
  y: () => settle("accept"),
  x: () => current?.topic === "owner" && settle("leave out"),
  a: () => {
    isForAll = Boolean(current) && !isForAll;
    draw();
  },
  u: undo,
  ArrowRight: () => step(1),
  ArrowLeft: () => step(-1),
  ArrowDown: () => $("evidence").scrollBy(0, SCROLL_PIXELS),
  ArrowUp: () => $("evidence").scrollBy(0, -SCROLL_PIXELS),
  m: () => goTo("to-question"),
  v: () => goTo("to-student"),
  p: () => goTo("to-overview"),
  Escape: () => showError(""),
};

function press(key) {
  if (typedAhead) collect(key);
  else if (key === "e") enter();
  else if (key in actions) enqueue(actions[key]);
  else if (/^[1-9]$/.test(key)) enqueue(() => current?.options[key - 1] && settle("option", key - 1));
  else return false;
  return true;
}

// The address of one answer leads to that answer, even on a first visit.
if (location.hash) location.replace(`./${location.hash}`);
onKeys(press);
enqueue(async () => {
  await load();
  await show(cards.find((card) => card.isOpen));
  watchGradebook((now) => now !== version && enqueue(catchUp));
});
