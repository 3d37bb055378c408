// What a rater writes beside the scores: a comment for the student, red pen, and a private note.

import { RedPen } from "./red_pen.js";

export class Comments {
  #current; // The box that a set phrase goes into.

  constructor(desk, onChange) {
    this.boxes = { feedback: desk.querySelector("#feedback"), comment: desk.querySelector("#comment") };
    this.onChange = onChange;
    this.redPen = new RedPen(desk.querySelector("#red-pen"), onChange);
    for (const box of Object.values(this.boxes)) {
      box.addEventListener("input", onChange);
      box.addEventListener("focus", () => (this.#current = box));
    }
  }

  get texts() {
    return { feedback: this.boxes.feedback.value, comment: this.boxes.comment.value, remarks: this.redPen.remarks };
  }

  get phrase() {
    return this.#current.value;
  }

  get hasFocus() {
    return Object.values(this.boxes).includes(document.activeElement);
  }

  set readOnly(isReadOnly) {
    for (const box of Object.values(this.boxes)) box.readOnly = isReadOnly;
    this.redPen.readOnly = isReadOnly;
  }

  load(work) {
    for (const [name, box] of Object.entries(this.boxes)) box.value = work[name] ?? "";
    this.redPen.load(work.remarks);
    this.#current = this.boxes.feedback;
  }

  addPhrase(phrase) {
    this.#write(`${this.#current.value.trimEnd()}\n${phrase}`.trimStart());
  }

  acceptDraft(draft) {
    this.#current = this.boxes.feedback;
    if (!this.#current.value.includes(draft)) this.addPhrase(draft);
  }

  // For a key that was pressed before the essay had arrived.
  type(key) {
    const text = this.#current.value;
    if (key === "Backspace") this.#write(text.slice(0, -1));
    else if (key === "Enter") this.#write(`${text}\n`);
    else if ([...key].length === 1) this.#write(text + key);
  }

  #write(text) {
    this.#current.value = text.slice(0, this.#current.maxLength);
    this.onChange();
  }
}
