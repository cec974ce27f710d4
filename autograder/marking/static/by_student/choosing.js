// Goes to another student: the next one, one from the menu, or one found by name or id.
import { studentAddress } from "../common/addresses.js";
import { main } from "../common/browsing.js";
import { byId, element } from "../common/dom.js";

const MOST_MATCHES_SHOWN = 12;

const menu = byId("student");
const searchBox = byId("search");
const matchList = byId("found");

// The other student's page opens at the same question.
function addressOf(id) {
  return studentAddress({ id }) + location.hash;
}

export function stepStudent(step) {
  const option = menu.options[menu.selectedIndex + step];
  if (option) location.assign(addressOf(option.value));
}

// With the keyboard, each letter typed in the menu would open a student. So it waits for Enter.
let isTypingInMenu = false;
menu.onpointerdown = () => {
  isTypingInMenu = false;
};
menu.onkeydown = ({ key }) => {
  if (key === "Enter") location.assign(addressOf(menu.value));
  else isTypingInMenu = true;
};
menu.onchange = () => {
  if (!isTypingInMenu) location.assign(addressOf(menu.value));
};

function withoutCaseOrAccents(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

// The options that hold all the words, in any order. One whose id is just what was typed is first.
function matchingOptions(words) {
  const matches = [...menu.options].filter((option) => {
    const label = withoutCaseOrAccents(option.text);
    return words.every((word) => label.includes(word));
  });
  const isExact = (option) => withoutCaseOrAccents(option.value) === words.join(" ");
  return [...matches.filter(isExact), ...matches.filter((option) => !isExact(option))];
}

function drawMatches() {
  const words = withoutCaseOrAccents(searchBox.value).match(/[^\s,]+/g) ?? [];
  const links = matchingOptions(words)
    .slice(0, MOST_MATCHES_SHOWN)
    .map((option) => element("a", { href: addressOf(option.value) }, option.text));
  if (links.length) matchList.replaceChildren(...links);
  else matchList.textContent = "Nobody has that name or id.";
  matchList.hidden = !words.length;
}

searchBox.oninput = drawMatches;
searchBox.onkeydown = ({ key }) => {
  if (key === "Enter" && !matchList.hidden) matchList.querySelector("a")?.click();
  if (key === "Escape") {
    searchBox.value = "";
    drawMatches();
    main.focus();
  }
};
