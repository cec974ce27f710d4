// Shows the answers that earn completion credit, many to a page, so that a TA can withdraw it.
import { $, addressOf, askAbout, element, enqueue, lastInput, onKeys, showError, watchGradebook } from "./common.js";
import { turnPictures } from "./pictures.js";

const PAGE_SIZE = 24;
const SCROLL_PIXELS = 120;
let questions, task, rows, first, current;
let cards = [];
// The version of the gradebook that the cards are known to match.
let version;

async function openQuestion(index, start = 0) {
  if (!questions[index]) return;
  const view = await askAbout(questions[index], "question");
  [task, version] = [questions[index], view.version];
  $("question").value = index;
  // The server has already made all HTML safe.
  $("asked").innerHTML = view.prompt;
  // Those that wait for a TA come first.
  rows = view.rows.filter((row) => row.byCompletion).sort((a, b) => Boolean(b.issue) - Boolean(a.issue));
  await openPage(start < rows.length ? start : 0);
}

async function openPage(start) {
  if (start < 0 || (start && start >= rows.length)) return;
  const wanted = rows.slice(start, start + PAGE_SIZE);
  const answers = await Promise.all(wanted.map((row) => askAbout(task, "answer", { student: row.student })));
  first = start;
  history.replaceState(null, "", `#${new URLSearchParams({ question: task.id, first })}`);
  cards = answers.map(newCard);
  $("cards").replaceChildren(...cards.map((card) => card.node));
  $("progress").textContent = `${first + 1} to ${first + cards.length} of ${rows.length}`;
  choose(0);
}

function newCard(shown, index) {
  const card = { shown, state: element("span"), text: element("div", { className: "text", innerHTML: shown.html }) };
  const button = (text, given) => element("button", { onclick: () => enqueue(() => setCredit(card, given)) }, text);
  card.buttons = [button("Credit", true), button("No credit", false)];
  card.link = element("a", { href: `./#${addressOf(task, shown.row.student)}` }, "Open");
  card.node = element("article", { onclick: ({ target }) => target === card.link || enqueue(() => choose(index)) },
    element("div", { className: "line" }, card.state, ...card.buttons, card.link), card.text);
  drawState(card);
  return card;
}

function stateOf({ row, adjustment }) {
  if (row.issue) return `This answer ${row.issue}.`;
  if (!row.byCompletion || adjustment) return `Marked: ${row.score}`;
  return row.status === "completed" ? "Has the credit" : "No credit";
}

function drawState({ shown, state, node, buttons }) {
  state.textContent = stateOf(shown);
  node.classList.toggle("without-credit", shown.row.status !== "completed");
  for (const button of buttons) button.disabled = !shown.row.byCompletion;
}

// Takes in what a regrade, a merge or another tab has saved. Each card keeps its place.
async function catchUp() {
  const latest = (await askAbout(null, "pulse")).version;
  if (latest === version) return;
  await Promise.all(cards.map(async (card) => {
    const shown = await askAbout(task, "answer", { student: card.shown.row.student });
    if (shown.html !== card.shown.html) card.text.innerHTML = shown.html;
    drawState(Object.assign(card, { shown }));
  }));
  version = latest;
}

function choose(index) {
  if (!cards[index]) return;
  current = index;
  cards.forEach((card, place) => card.node.classList.toggle("current", place === index));
  cards[index].node.scrollIntoView({ block: "nearest" });
}

async function setCredit(card, given) {
  if (!card?.shown.row.byCompletion) return;
  const request = { action: "credit", given, stamp: card.shown.stamp };
  const reply = await askAbout(task, "judge", { student: card.shown.row.student }, request).catch(async (refusal) => {
    await catchUp().catch(() => {});
    throw refusal;
  });
  if (reply.versionBefore === version) version = reply.version;
  Object.assign(card.shown, reply);
  drawState(card);
}

const actions = {
  ArrowRight: () => choose(current + 1),
  ArrowLeft: () => choose(current - 1),
  ArrowDown: () => cards[current]?.text.scrollBy(0, SCROLL_PIXELS),
  ArrowUp: () => cards[current]?.text.scrollBy(0, -SCROLL_PIXELS),
  x: () => setCredit(cards[current], false),
  g: () => setCredit(cards[current], true),
  n: () => openPage(first + PAGE_SIZE),
  p: () => openPage(first - PAGE_SIZE),
  "]": () => openQuestion(questions.indexOf(task) + 1),
  "[": () => openQuestion(questions.indexOf(task) - 1),
  t: () => cards[current] && turnPictures(cards[current].text),
  o: () => setTimeout(() => cards[current]?.link.click()),
  m: () => setTimeout(() => $("to-question").click()),
  Escape: () => showError(""),
};

onKeys((key) => key in actions && (enqueue(actions[key]), true));
$("previous").onclick = () => enqueue(actions.p);
$("next").onclick = () => enqueue(actions.n);
$("question").onchange = ({ target }) => {
  const index = Number(target.value);
  if (lastInput === "pointer") target.blur();
  enqueue(() => openQuestion(index));
};

enqueue(async () => {
  const overview = await askAbout(null, "overview");
  questions = overview.questions.filter((q) => q.byCompletion && q.counts && ["graded", "extra"].includes(q.use));
  $("question").replaceChildren(...questions.map((q, index) => new Option(`${q.id} (${q.byCompletion} answers)`, index)));
  if (!questions.length) $("asked").textContent = "No answer earns completion credit.";
  const wanted = new URLSearchParams(location.hash.slice(1));
  await openQuestion(Math.max(0, questions.findIndex((q) => q.id === wanted.get("question"))), Number(wanted.get("first")));
  watchGradebook((latest) => task && latest !== version && enqueue(catchUp));
});
