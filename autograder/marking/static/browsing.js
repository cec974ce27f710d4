// The keys of the two pages that the server draws whole: one student's work, and the overview.
import { $, askAbout, element, enqueue, onKeys, showError, watchGradebook } from "./common.js";
import { turnPictures } from "./pictures.js";

const MOST_FOUND = 12;
const main = document.querySelector("main");
const stops = [...document.querySelectorAll(".stop")];
const current = () => document.activeElement.closest(".stop");
const handleOf = (stop) => stop.querySelector("summary, a");
const openStudent = (id) => id && location.assign(`student?${new URLSearchParams({ id })}${location.hash}`);
const stepStudent = (step) => $("student") && openStudent($("student").options[$("student").selectedIndex + step]?.value);

// A reload brings back what was open, and how far the page was scrolled.
function reload() {
  const open = stops.filter((stop) => stop.open).map((stop) => stop.id);
  history.replaceState({ open, top: main.scrollTop }, "");
  setTimeout(() => location.reload());
}

function claim({ dataset, value }) {
  const request = { kind: "claim", about: document.body.dataset.author, value: Boolean(value) };
  enqueue(async () => {
    await askAbout({ notebook: dataset.notebook, id: dataset.question }, "decide", {}, request);
    reload();
  });
}

function step(by) {
  const next = stops[stops.indexOf(current()) + by];
  if (next) handleOf(next).focus();
}

const actions = {
  j: () => step(1),
  k: () => step(-1),
  e: () => {
    const open = stops.some((stop) => !stop.open);
    for (const stop of stops) stop.open = open;
  },
  m: () => (current()?.querySelector(".marks-it") ?? $("to-question")).click(),
  t: () => ($("student") ? turnPictures(current() ?? main) : current()?.querySelector(".claim")?.click()),
  "/": () => $("search")?.focus(),
  v: () => $("to-student").click(),
  b: () => $("to-doubts").click(),
  p: () => $("to-overview").click(),
  w: () => $("student")?.focus(),
  ArrowRight: () => stepStudent(1),
  ArrowLeft: () => stepStudent(-1),
  Escape: () => showError(""),
};
onKeys((key) => key in actions && (actions[key](), true));

for (const button of document.querySelectorAll(".claim")) button.onclick = () => claim(button);
for (const stop of stops) stop.addEventListener("focusin", () => history.replaceState(history.state, "", `#at-${stop.id}`));
if ($("student")) {
  // With the keyboard, each letter typed would open a student. So the choice waits for Enter.
  let isTyping = false;
  $("student").onkeydown = ({ key, target }) => (key === "Enter" ? openStudent(target.value) : (isTyping = true));
  $("student").addEventListener("pointerdown", () => (isTyping = false));
  $("student").onchange = ({ target }) => isTyping || openStudent(target.value);
}

// Case, accents and the order of the words do not matter. Enter opens the first student found.
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
function search() {
  const words = plain($("search").value).split(/[\s,]+/).filter(Boolean);
  const found = [...$("student").options].filter(({ text }) => words.every((word) => plain(text).includes(word)));
  const isExact = ({ value }) => plain(value) === words.join(" ");
  found.sort((a, b) => isExact(b) - isExact(a));
  const link = ({ text, value }) => element("a", { href: `student?${new URLSearchParams({ id: value })}${location.hash}` }, text);
  $("found").replaceChildren(...(found.length ? found.slice(0, MOST_FOUND).map(link) : ["Nobody has that name or id."]));
  $("found").hidden = !words.length;
}
if ($("search")) {
  $("search").oninput = search;
  $("search").onkeydown = ({ key, target }) => {
    if (key === "Enter" && !$("found").hidden) $("found").querySelector("a")?.click();
    if (key === "Escape") (target.value = ""), search(), main.focus();
  };
}

// The address names no element, since the browser would then take the focus away.
const named = stops.find((stop) => `#at-${stop.id}` === location.hash);
for (const stop of stops) stop.open = history.state ? history.state.open.includes(stop.id) : stop === named;
(named ? handleOf(named) : main).focus();
named?.scrollIntoView();
if (history.state) main.scrollTop = history.state.top;
watchGradebook((version) => version !== document.body.dataset.version && reload());
