// Draws where TAs disagree. The server has already made all HTML safe.
import { element } from "./common.js";

const notice = (what, ...content) => element("div", { className: "notice" }, element("b", {}, `TAs disagree on ${what}.`), ...content);
const keepButton = ({ by }, onclick) => element("button", { onclick, ariaLabel: `Keep: ${by}` }, "Keep");

// A column for each TA. The lines on which they differ stand out.
export function conflictOnAnswer({ sides, lines }, keep) {
  const row = (className, heading, cells) => element("tr", { className }, element("td", { innerHTML: heading }), ...cells);
  const cell = (content) => element("td", {}, content);
  return notice("this mark", element("table", { className: "sides" },
    row("", "", sides.map(({ by }) => element("th", {}, by))),
    row("", "", sides.map(({ summary }) => cell(summary))),
    ...lines.map(({ html, cells, differs }) => row(differs ? "differs" : "faint", html, cells.map((text) => cell(text || "–")))),
    row("", "", sides.map((side) => cell(keepButton(side, () => keep(side)))))));
}

export const disputeOnRubric = ({ what, sides }, keep) =>
  notice(what, ...sides.map((side) => element("p", {}, `${side.by}: ${side.summary} `, keepButton(side, () => keep(side)))));
