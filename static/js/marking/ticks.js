// The scheme's part of the pad: a digit for each key point or deduction.

// × goes to ○, then to △ where there is partial credit, and back to ×.
export function nextTick(tick, ticks) {
  const order = [0, 2, 1].filter((each) => ticks.includes(each));
  return order[(order.indexOf(tick) + 1) % order.length];
}

export class Ticks {
  scores = {};
  #earlier = [];
  #unsure = new Set();
  #offers = {};

  constructor(element) {
    this.element = element;
    this.rows = [...(element?.querySelectorAll("[data-tick]") ?? [])].map((row) => ({
      row,
      key: row.dataset.tick,
      digit: row.dataset.digit,
      most: Number(row.dataset.most), // NaN for a key point.
      signs: [...row.querySelectorAll("button[value]")],
    }));
  }

  get hasKeyPoints() {
    return this.rows.some(({ signs }) => signs.length);
  }

  focus() {
    this.element?.focus({ preventScroll: true });
  }

  // These are the essay's: where the machine doubts, what each rule found, and the counts that the machine offers.
  show({ unsure, whys, offers }) {
    this.#offers = offers;
    this.#unsure = new Set(unsure);
    for (const { row, key } of this.rows) row.querySelector(".why")?.replaceChildren(whys[key] ?? "");
  }

  load(scores) {
    this.#earlier = [];
    const fits = ({ key, signs }) => !signs.length || signs.some(({ value }) => Number(value) === scores[key]);
    this.scores = Object.fromEntries(this.rows.map((row) => [row.key, (fits(row) && scores[row.key]) || 0]));
    this.#draw();
  }

  // Says whether the digit belongs to a row. A count goes up to its cap, and then back to none.
  type(digit) {
    const row = this.rows.find((each) => each.digit === digit);
    if (!row) return false;
    const score = this.scores[row.key];
    const ticks = row.signs.map(({ value }) => Number(value));
    this.#set(row, ticks.length ? nextTick(score, ticks) : score < row.most ? score + 1 : 0);
    return true;
  }

  // Takes the last change back.
  erase() {
    this.scores = this.#earlier.pop() ?? this.scores;
    this.#draw();
  }

  click(button) {
    const row = this.rows.find((each) => each.row.contains(button));
    if (!row) return false;
    const stepped = Math.max(0, Math.min(this.scores[row.key] + Number(button.dataset.step), row.most));
    if (button.matches(".offer")) this.#set(row, this.#offers[row.key]);
    else this.#set(row, row.signs.length ? Number(button.value) : stepped);
    if (row.digit) this.focus();
    return true;
  }

  #set({ key }, score) {
    this.#earlier.push({ ...this.scores });
    this.scores[key] = score;
    this.#unsure.delete(key);
    this.#draw();
  }

  #draw() {
    for (const { row, key, signs } of this.rows) {
      const score = this.scores[key];
      for (const button of signs) button.ariaPressed = Number(button.value) === score;
      row.querySelector("output")?.replaceChildren(score);
      row.querySelector(".offer")?.toggleAttribute("hidden", !(this.#offers[key] > score));
      row.querySelector(".offer span")?.replaceChildren(this.#offers[key] ?? "");
      row.classList.toggle("applies", score > 0);
      row.classList.toggle("unsure", this.#unsure.has(key));
    }
  }
}

// The server says what each score of each axis is worth. Null while an axis has none.
export function runningTotal(worths, scores) {
  const parts = Object.entries(worths).map(([key, byScore]) => byScore[Math.min(scores[key], byScore.length - 1)]);
  return parts.includes(undefined) ? null : Math.max(0, parts.reduce((sum, part) => sum + part));
}
