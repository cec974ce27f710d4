// Draws where TAs disagree, with a button to keep each side. main.js listens to the buttons.
import { byId, element, replaceLines } from "../common/dom.js";
import { page } from "./state.js";

export function drawConflicts() {
  const { conflict } = page.answer;
  replaceLines(byId("mark-conflict"), conflict ? [conflictOnMark(conflict)] : []);
  replaceLines(byId("rubric-disputes"), page.view.disputes.map(disputeOnRubric));
}

// A table with a column for each TA. The lines on which they differ stand out.
function conflictOnMark({ sides, lines }) {
  const authors = sides.map((side) => element("th", {}, side.by));
  const summaries = sides.map((side) => cell(side.summary));
  const buttons = sides.map((side) => cell(keepButton(side, side.id)));
  const rows = [
    tableRow(authors),
    tableRow(summaries),
    ...lines.map(comparedLine),
    tableRow(buttons),
  ];
  return notice("this mark", element("table", { className: "sides" }, ...rows));
}

function comparedLine({ html, cells, differs }) {
  const row = tableRow(
    cells.map((text) => cell(text || "–")),
    html,
  );
  row.className = differs ? "differs" : "faint";
  return row;
}

function tableRow(cells, headingHtml = "") {
  return element("tr", {}, element("td", { innerHTML: headingHtml }), ...cells);
}

function cell(content) {
  return element("td", {}, content);
}

function disputeOnRubric({ what, sides }) {
  const paragraphs = sides.map((side) => {
    const button = keepButton(side, JSON.stringify(side.keep));
    return element("p", {}, `${side.by}: ${side.summary} `, button);
  });
  return notice(what, ...paragraphs);
}

// `value` is what the server needs in order to keep this side.
function keepButton(side, value) {
  return element("button", { value, ariaLabel: `Keep: ${side.by}` }, "Keep");
}

function notice(what, ...content) {
  const heading = element("b", {}, `TAs disagree on ${what}.`);
  return element("div", { className: "notice" }, heading, ...content);
}
