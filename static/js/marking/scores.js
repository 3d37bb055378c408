// All that a rater fills in: the scheme's ticks above, and the rubric's axes below. Digits go to whichever is in use.

import { Pad } from "./pad.js";
import { runningTotal, Ticks } from "./ticks.js";

export class Scores {
  #isInTicks = false;

  constructor(desk, worths) {
    this.worths = worths;
    this.total = desk.querySelector("#total");
    this.pad = new Pad(desk);
    this.ticks = new Ticks(desk.querySelector("#ticks"));
    desk.addEventListener("focusin", ({ target }) => {
      if (target.closest("#ticks, [data-axis]")) this.#isInTicks = Boolean(target.closest("#ticks"));
    });
  }

  get values() {
    return { ...this.ticks.scores, ...this.pad.scores };
  }

  // Scores as one line of text.
  spell(scores) {
    const ticks = this.ticks.rows.map(({ key, signs }) => (signs.length ? "×△○"[scores[key]] : scores[key]));
    return [...ticks, ...this.pad.rows.map(({ key }) => scores[key] ?? "–")].join(" ");
  }

  load(scores) {
    this.ticks.load(scores);
    this.pad.load(scores);
    this.#isInTicks = this.ticks.hasKeyPoints;
    this.focus();
    this.drawTotal();
  }

  focus() {
    (this.#isInTicks ? this.ticks : this.pad).focus();
  }

  up() {
    if (this.#isInTicks || (this.pad.isAtTop && this.ticks.element)) this.ticks.focus();
    else this.pad.moveBy(-1);
  }

  down() {
    if (this.#isInTicks) this.pad.moveTo(0);
    else this.pad.moveBy(1);
  }

  // Gives the name of the refusal, if there is one.
  type(digit) {
    if (this.#isInTicks) return this.ticks.type(digit) ? "" : "range";
    return this.pad.isSpent ? "spent" : this.pad.type(digit) ? "" : "range";
  }

  erase() {
    (this.#isInTicks ? this.ticks : this.pad).erase();
  }

  // Says whether the button was one of these.
  click(button) {
    const index = this.pad.rows.findIndex((row) => row.buttons.includes(button));
    if (index >= 0) this.pad.choose(index, Number(button.value));
    return index >= 0 || this.ticks.click(button);
  }

  drawTotal() {
    if (!this.total) return;
    const total = runningTotal(this.worths, this.values);
    this.total.textContent = total === null ? "–" : Math.round(total * 100 + 1e-6) / 100;
  }
}
