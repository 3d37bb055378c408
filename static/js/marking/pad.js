// The score pad: one row per axis, with a cursor that digits move down.

export class Pad {
  #cursor = 0;
  #digits = ""; // A score that may yet get another digit, as 1 may on a scale to 10.
  #isPastEnd = false;
  scores = {};

  constructor(element) {
    this.rows = [...element.querySelectorAll("[data-axis]")].map((row) => ({
      key: row.dataset.axis,
      low: Number(row.dataset.low),
      high: Number(row.dataset.high),
      input: row.querySelector("input"),
      hint: row.querySelector(".hint"),
      buttons: [...row.querySelectorAll("button")],
    }));
    this.rows.forEach(({ input }, index) => {
      input.addEventListener("focus", () => index !== this.#cursor && this.moveTo(index));
      input.addEventListener("click", () => this.moveTo(index));
    });
  }

  get isComplete() {
    return this.rows.every(({ key }) => key in this.scores);
  }

  // The last axis has just had its score, so another digit is one too many. With a single axis it is a correction.
  get isSpent() {
    return this.#isPastEnd && this.rows.length > 1 && this.rows.at(-1).key in this.scores;
  }

  load(scores) {
    const fitting = this.rows.filter(({ key, low, high }) => scores[key] >= low && scores[key] <= high);
    this.scores = Object.fromEntries(fitting.map(({ key }) => [key, scores[key]]));
    this.moveToGap();
  }

  moveToGap() {
    this.moveTo(this.rows.findIndex(({ key }) => !(key in this.scores)));
  }

  moveBy(steps) {
    this.moveTo(this.#cursor + steps);
  }

  get isAtTop() {
    return this.#cursor === 0;
  }

  moveTo(index) {
    if (!this.rows.length) return;
    this.#cursor = Math.max(0, Math.min(index, this.rows.length - 1));
    this.#isPastEnd = index >= this.rows.length;
    this.#digits = "";
    this.draw();
    this.focus();
  }

  focus() {
    this.rows[this.#cursor]?.input.focus({ preventScroll: true });
  }

  reveal() {
    this.rows[this.#cursor].input.parentElement.scrollIntoView({ block: "nearest" });
  }

  choose(index, score) {
    this.scores[this.rows[index].key] = score;
    this.moveTo(index + 1);
  }

  // Says whether the digit had a place on the scale.
  type(digit) {
    const { key, low, high } = this.rows[this.#cursor];
    this.#isPastEnd = false;
    const digits = this.#digits + digit;
    const value = Number(digits);
    const fits = value >= low && value <= high;
    const mayGrow = value > 0 && [10, 100].some((ten) => value * ten <= high && (value + 1) * ten > low);
    if (mayGrow) {
      if (fits) this.scores[key] = value;
      else delete this.scores[key];
      this.#digits = digits;
      this.draw();
      this.focus();
    } else if (fits) {
      this.choose(this.#cursor, value);
    } else if (this.#digits && key in this.scores && this.#cursor < this.rows.length - 1) {
      this.moveBy(1); // 15 on a scale to 10 is a 1, and a 5 for the next axis.
      return this.type(digit);
    } else {
      delete this.scores[key]; // An earlier score must not pass for the one that was meant.
      this.moveBy(0);
      return false;
    }
    return true;
  }

  erase() {
    const isEmpty = !this.#digits && !(this.rows[this.#cursor].key in this.scores);
    if (isEmpty) this.moveBy(-1);
    delete this.scores[this.rows[this.#cursor].key];
    this.moveBy(0);
  }

  draw() {
    this.rows.forEach(({ key, input, hint, buttons }, index) => {
      const score = String(this.scores[key] ?? "");
      input.value = (index === this.#cursor && this.#digits) || score;
      for (const button of buttons) button.ariaPressed = button.value === score;
      hint.textContent = buttons.find((button) => button.value === score)?.title || hint.dataset.description;
    });
  }
}
