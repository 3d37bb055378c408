// Comments on a phrase. They are highlighted without touching the essay's markup, so vertical text needs nothing more.

const length = (text) => [...text].length; // The server counts code points.

export class RedPen {
  #remarks = [];
  #selected = null; // Kept, because a tap on the button ends a phone's selection.

  constructor(element, onChange) {
    Object.assign(this, { element, onChange, list: element.querySelector("ol") });
    this.most = Number(element.dataset.most);
    this.longest = Number(element.dataset.longest);
    document.addEventListener("selectionchange", () => (this.#selected = this.#selection() ?? this.#selected));
  }

  get remarks() {
    return this.#remarks.map((remark) => ({ ...remark }));
  }

  get #essay() {
    return document.querySelector("#essay [data-checked] .essay");
  }

  set readOnly(isReadOnly) {
    for (const box of this.list.querySelectorAll("textarea")) box.readOnly = isReadOnly;
  }

  load(remarks = []) {
    this.#remarks = remarks.map((remark) => ({ ...remark }));
    this.#selected = null;
    this.#draw();
  }

  // Says whether there was a phrase to comment on, and room for one more.
  add() {
    const selected = this.#selection() ?? this.#selected;
    if (!selected || this.#remarks.length >= this.most) return false;
    this.#remarks.push({ ...selected, text: "" });
    getSelection().removeAllRanges();
    this.#selected = null;
    this.#draw();
    this.list.lastElementChild.querySelector("textarea").focus();
    this.onChange();
    return true;
  }

  remove(button) {
    this.#remarks.splice([...this.list.children].indexOf(button.closest("li")), 1);
    this.#draw();
    this.onChange();
  }

  #selection() {
    const essay = this.#essay;
    const range = getSelection().rangeCount && getSelection().getRangeAt(0).cloneRange();
    if (!essay || !range || !essay.contains(range.startContainer)) return null;
    if (!essay.contains(range.endContainer)) range.setEnd(essay, essay.childNodes.length);
    const before = new Range();
    before.setStart(essay, 0);
    before.setEnd(range.startContainer, range.startOffset);
    const quote = [...range.toString()].slice(0, this.longest).join("");
    return quote.trim() ? { start: length(before.toString()), quote } : null;
  }

  #draw() {
    const template = this.element.querySelector("template").content;
    const items = this.#remarks.map((remark) => {
      const item = template.cloneNode(true);
      const box = item.querySelector("textarea");
      item.querySelector("q").textContent = remark.quote;
      box.value = remark.text;
      box.addEventListener("input", () => {
        remark.text = box.value;
        this.onChange();
      });
      return item;
    });
    this.list.replaceChildren(...items);
    const ranges = this.#essay ? this.#remarks.map((remark) => this.#rangeOf(remark)).filter(Boolean) : [];
    CSS.highlights?.set("red-pen", new Highlight(...ranges));
  }

  // Where the phrase is nearest to where it was, as the text may have been corrected since.
  #rangeOf({ start, quote }) {
    const text = this.#essay.textContent;
    const was = [...text].slice(0, start).join("").length;
    const near = [text.lastIndexOf(quote, was), text.indexOf(quote, was)].filter((index) => index >= 0);
    if (!near.length) return null;
    const [index] = near.sort((one, other) => Math.abs(one - was) - Math.abs(other - was));
    const range = new Range();
    range.setStart(...this.#pointAt(index));
    range.setEnd(...this.#pointAt(index + quote.length));
    return range;
  }

  #pointAt(offset) {
    const nodes = document.createTreeWalker(this.#essay, NodeFilter.SHOW_TEXT);
    while (nodes.nextNode() && offset > nodes.currentNode.length) offset -= nodes.currentNode.length;
    return [nodes.currentNode, offset];
  }
}
