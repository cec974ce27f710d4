// Shows the answers that earn completion credit, many to a page, so that a TA can withdraw it.
import { about } from "../common/addresses.js";
import { byId, followLink } from "../common/dom.js";
import { clearError } from "../common/errors.js";
import { onChoice, onKeys } from "../common/input.js";
import { turnPictures } from "../common/pictures.js";
import { enqueue } from "../common/queue.js";
import { get, gradebookVersion, post, watchGradebook } from "../common/server.js";
import { Card } from "./card.js";

const CARDS_PER_PAGE = 24;
const SCROLL_PIXELS = 120;

const page = {
  // The questions that earn completion credit, and the one on show.
  questions: [],
  question: undefined,
  // A row for each answer to it, and the place among them of the first on this page.
  rows: [],
  firstIndex: 0,
  // This page's cards, and the one that the keys act on.
  cards: [],
  card: undefined,
  // The version of the gradebook that the cards are known to match.
  version: "",
};

async function openQuestion(index, firstIndex = 0) {
  const question = page.questions[index];
  if (!question) return;
  const view = await get("question", about(question));
  const rows = view.rows.filter((row) => row.byCompletion);
  page.question = question;
  page.version = view.version;
  // Those that wait for a TA come first, and then the least likely attempts.
  page.rows = rows.sort((a, b) => b.isOpen - a.isOpen || a.likelihood - b.likelihood);
  byId("question").value = index;
  byId("prompt").innerHTML = view.prompt;
  await openPage(page.rows[firstIndex] ? firstIndex : 0);
}

async function openPage(firstIndex) {
  const rows = page.rows.slice(firstIndex, firstIndex + CARDS_PER_PAGE);
  const answers = await Promise.all(rows.map((row) => fetchAnswer(row.student)));
  page.firstIndex = firstIndex;
  page.cards = answers.map(newCard);
  page.card = undefined;

  const place = new URLSearchParams({ question: page.question.id, first: firstIndex });
  history.replaceState(null, "", `#${place}`);
  byId("cards").replaceChildren(...page.cards.map((card) => card.node));
  const range = `${firstIndex + 1} to ${firstIndex + rows.length}`;
  byId("progress").textContent = `${range} of ${page.rows.length}`;
  choose(page.cards[0]);
}

function fetchAnswer(student) {
  return get("answer", about(page.question, student));
}

function newCard(answer) {
  const card = new Card(page.question, answer, (isGiven) =>
    enqueue(() => setCredit(card, isGiven)),
  );
  card.node.onclick = ({ target }) => {
    if (target !== card.link) enqueue(() => choose(card));
  };
  return card;
}

function choose(card) {
  if (!page.cards.includes(card)) return;
  page.card?.node.classList.remove("current");
  page.card = card;
  card.node.classList.add("current");
  card.node.scrollIntoView({ block: "nearest" });
}

function stepCard(step) {
  choose(page.cards[page.cards.indexOf(page.card) + step]);
}

async function stepPage(step) {
  const firstIndex = page.firstIndex + step * CARDS_PER_PAGE;
  if (page.rows[firstIndex]) await openPage(firstIndex);
}

function stepQuestion(step) {
  return openQuestion(page.questions.indexOf(page.question) + step);
}

async function setCredit(card, given) {
  if (!card?.answer.row.byCompletion) return;
  const request = { action: "credit", given, stamp: card.answer.stamp };
  let reply;
  try {
    reply = await post("judge", about(card.question, card.student), request);
  } catch (refusal) {
    // The refusal is the error to show, even if catching up fails too.
    await catchUp().catch(() => {});
    throw refusal;
  }
  const isOnlyChange = reply.versionBefore === page.version;
  if (isOnlyChange) page.version = reply.version;
  card.draw({ ...card.answer, ...reply });
}

async function creditPictures() {
  for (const card of page.cards) {
    if (card.answer.row.isPicture) await setCredit(card, true);
  }
}

// Takes in what a regrade, a merge or another tab has saved. Each card keeps its place.
async function catchUp() {
  const version = await gradebookVersion();
  if (version === page.version) return;
  const redraw = async (card) => card.draw(await fetchAnswer(card.student));
  await Promise.all(page.cards.map(redraw));
  page.version = version;
}

async function start() {
  const { questions } = await get("overview");
  page.questions = questions.filter(
    ({ byCompletion, counts, isScored }) => byCompletion && counts && isScored,
  );
  if (!page.questions.length) {
    byId("prompt").textContent = "No answer earns completion credit.";
    return;
  }
  for (const [index, { id, byCompletion }] of page.questions.entries()) {
    byId("question").append(new Option(`${id} (${byCompletion} answers)`, index));
  }
  const place = new URLSearchParams(location.hash.slice(1));
  const namedIndex = page.questions.findIndex(({ id }) => id === place.get("question"));
  await openQuestion(Math.max(0, namedIndex), Number(place.get("first")));
  watchGradebook((version) => {
    if (version !== page.version) enqueue(catchUp);
  });
}

const ACTION_OF_KEY = {
  ArrowRight: () => stepCard(1),
  ArrowLeft: () => stepCard(-1),
  ArrowDown: () => page.card?.text.scrollBy(0, SCROLL_PIXELS),
  ArrowUp: () => page.card?.text.scrollBy(0, -SCROLL_PIXELS),
  x: () => setCredit(page.card, false),
  g: () => setCredit(page.card, true),
  a: creditPictures,
  n: () => stepPage(1),
  p: () => stepPage(-1),
  "]": () => stepQuestion(1),
  "[": () => stepQuestion(-1),
  t: () => page.card && turnPictures(page.card.text),
  o: () => followLink(page.card?.link),
  m: () => followLink(byId("to-question")),
  Escape: clearError,
};

onKeys((key) => {
  if (key in ACTION_OF_KEY) enqueue(ACTION_OF_KEY[key]);
  return key in ACTION_OF_KEY;
});
byId("previous").onclick = () => enqueue(() => stepPage(-1));
byId("next").onclick = () => enqueue(() => stepPage(1));
onChoice(byId("question"), (index) => enqueue(() => openQuestion(index)));
enqueue(start);
