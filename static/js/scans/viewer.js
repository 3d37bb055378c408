// A handwritten essay, with zoom. No picture may be cached, so the next essay's are kept here, as elements.

const STEPS = [0.6, 0.8, 1, 1.5, 2, 3];
const USUAL = 2;
const CLOSE = 4;

let ahead = new Map();
let step = USUAL; // It holds from one essay to the next.

customElements.define(
  "scan-viewer",
  class extends HTMLElement {
    connectedCallback() {
      this.glass = this.querySelector(".glass");
      const pictures = [...this.glass.children].map((each) => this.load(each));
      Promise.all(pictures.map((each) => each.decode())).then(
        () => this.isConnected && this.loadAhead(),
        () => (this.querySelector("[role=alert]").hidden = false),
      );
      this.zoomTo(step);
      this.addEventListener("mousedown", (event) => event.target.matches("button, img") && event.preventDefault());
      this.addEventListener("click", ({ target, clientX, clientY }) => {
        if (target.dataset.zoom) this.zoomTo(step + Number(target.dataset.zoom));
        if (target.dataset.page) this.glass.scrollTo({ top: this.glass.children[target.dataset.page].offsetTop });
        if (target.matches("img")) this.zoomTo(step > USUAL ? USUAL : CLOSE, clientX, clientY);
      });
    }

    load(picture) {
      const kept = ahead.get(picture.getAttribute("src"));
      if (!kept || (kept.complete && !kept.naturalWidth)) return Object.assign(picture, { loading: "eager" });
      picture.replaceWith(Object.assign(kept, { alt: picture.alt }));
      return kept;
    }

    loadAhead() {
      const addresses = this.dataset.ahead.split(" ").filter(Boolean);
      if (addresses.length) ahead = new Map(addresses.map((src) => [src, Object.assign(new Image(), { src })]));
    }

    // The place under the pointer stays there.
    zoomTo(wanted, clientX, clientY) {
      const { glass } = this;
      const frame = glass.getBoundingClientRect();
      const [x, y] = clientX === undefined ? [0, 0] : [clientX - frame.left, clientY - frame.top];
      const before = STEPS[step];
      step = Math.min(Math.max(wanted, 0), STEPS.length - 1);
      const growth = STEPS[step] / before;
      const [left, top] = [(glass.scrollLeft + x) * growth - x, (glass.scrollTop + y) * growth - y];
      this.style.setProperty("--zoom", STEPS[step]);
      this.classList.toggle("zoomed", step > USUAL);
      glass.scrollTo(left, top);
    }
  },
);

// The cursor stays in a score box while a rater reads, so these keys would otherwise move only the window.
document.addEventListener("keydown", (event) => {
  const way = { PageDown: 1, PageUp: -1 }[event.key];
  const glass = document.querySelector("scan-viewer .glass");
  if (!way || !glass || event.ctrlKey || event.target.matches("textarea, select")) return;
  const before = glass.scrollTop;
  glass.scrollBy(0, 0.9 * way * glass.clientHeight);
  if (glass.scrollTop === before) return;
  event.preventDefault();
  glass.scrollIntoView({ block: "nearest" });
});
