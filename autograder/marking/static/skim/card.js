// One answer on the page for skimming, with the buttons that give and withdraw its credit.
import { placeOf } from "../common/addresses.js";
import { element } from "../common/dom.js";

export class Card {
  // `answer` is as question_view.py describes it. A button calls `onCredit(isGiven)`.
  constructor(question, answer, onCredit) {
    this.question = question;
    this.student = answer.row.student;
    this.state = element("span");
    this.buttons = [
      element("button", { onclick: () => onCredit(true) }, "Credit"),
      element("button", { onclick: () => onCredit(false) }, "No credit"),
    ];
    this.link = element("a", { href: `./#${placeOf(question, this.student)}` }, "Open");
    this.text = element("div", { className: "text" });
    const topLine = element("div", { className: "line" }, this.state, ...this.buttons, this.link);
    this.node = element("article", {}, topLine, this.text);
    this.draw(answer);
  }

  draw(answer) {
    // Text that has not changed is left alone, so it stays scrolled and its pictures stay turned.
    if (answer.html !== this.answer?.html) this.text.innerHTML = answer.html;
    this.answer = answer;
    this.state.textContent = stateInWords(answer);
    this.node.classList.toggle("without-credit", answer.row.status !== "completed");
    for (const button of this.buttons) button.disabled = !answer.row.byCompletion;
  }
}

function stateInWords({ row, adjustment }) {
  if (row.isOpen) return `This answer ${row.issue}.`;
  if (!row.byCompletion || adjustment) return `Marked: ${row.score}`;
  return row.status === "completed" ? "Has the credit" : "No credit";
}
