// Drawing areas on the sample pages. Each has a frame on its page and a row of fields beside it.

const EDGES = ["left", "top", "right", "bottom"];
const SMALLEST = 0.01;

const form = document.getElementById("areas");
const sides = [...document.querySelectorAll("[data-side]")];
const pens = [...document.querySelectorAll("#pen input")];
const areas = [];
const KEPT = `areas-${form.dataset.stack}`;

const isAnswer = (what) => /^\d+$/.test(what);
const within = (share) => Math.min(Math.max(share, 0), 1);

function add(area) {
  areas.push(area);
  const side = sides[area.side];
  if (!side) return; // It comes back if the number of pages is raised again.
  const row = document.getElementById("area-row").content.firstElementChild.cloneNode(true);
  const field = (name) => row.querySelector(`[data-field="${name}"]`);
  const frame = Object.assign(document.createElement("div"), { className: "area" });
  const [label, handle] = ["span", "i"].map((tag) => frame.appendChild(document.createElement(tag)));
  side.querySelector(".canvas").append(frame);
  side.querySelector(".listing").append(row);

  function paint() {
    frame.dataset.what = area.what;
    frame.style.inset = [area.top, 1 - area.right, 1 - area.bottom, area.left].map((n) => `${100 * n}%`).join(" ");
    label.textContent = field("what").selectedOptions[0]?.textContent;
    field("layout").hidden = !isAnswer(area.what);
  }
  function show() {
    for (const name of ["what", "layout"]) field(name).value = area[name];
    for (const edge of EDGES) field(edge).value = (100 * area[edge]).toFixed(1);
    paint();
  }
  function remove() {
    areas.splice(areas.indexOf(area), 1);
    frame.remove();
    row.remove();
  }

  row.addEventListener("input", ({ target: { dataset, value } }) => {
    area[dataset.field] = EDGES.includes(dataset.field) ? within(value / 100) : value;
    paint();
  });
  row.querySelector("[data-remove]").addEventListener("click", remove);
  label.addEventListener("pointerdown", (event) => {
    const was = { ...area };
    drag(event, side, (start, now) => {
      const x = Math.min(Math.max(now.x - start.x, -was.left), 1 - was.right);
      const y = Math.min(Math.max(now.y - start.y, -was.top), 1 - was.bottom);
      EDGES.forEach((edge, n) => (area[edge] = within(was[edge] + (n % 2 ? y : x))));
      show();
    });
  });
  handle.addEventListener("pointerdown", (event) => {
    const corner = { x: area.left, y: area.top };
    drag(event, side, (start, now) => show(Object.assign(area, between(corner, now))));
  });
  show();
  return { show, remove, focus: () => field("left").focus() };
}

function between(a, b) {
  return { left: Math.min(a.x, b.x), top: Math.min(a.y, b.y), right: Math.max(a.x, b.x), bottom: Math.max(a.y, b.y) };
}

function drag(event, side, onMove, onEnd) {
  event.stopPropagation();
  if (event.button) return;
  const canvas = side.querySelector(".canvas");
  const place = ({ clientX, clientY }) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return { x: within((clientX - left) / width), y: within((clientY - top) / height) };
  };
  const start = place(event);
  const dragging = new AbortController();
  const on = (name, act) => document.addEventListener(name, act, { signal: dragging.signal });
  const end = () => (dragging.abort(), onEnd?.());
  on("pointermove", (move) => onMove(start, place(move)));
  on("pointerup", (lift) => end(onMove(start, place(lift))));
  on("pointercancel", end);
  on("dragstart", (native) => native.preventDefault()); // Of any text that happens to be selected.
}

function newArea(side, edges) {
  const layout = areas.findLast((area) => isAnswer(area.what))?.layout ?? "vertical-grid";
  return { side: Number(side.dataset.side), what: pens.find((pen) => pen.checked).value, layout, ...edges };
}

for (const side of sides) {
  side.querySelector(".canvas").addEventListener("pointerdown", (event) => {
    let area, shown;
    drag(
      event,
      side,
      (start, now) => {
        shown ??= add((area = newArea(side, between(start, now))));
        shown.show(Object.assign(area, between(start, now)));
      },
      () => area && Math.min(area.right - area.left, area.bottom - area.top) < SMALLEST && shown.remove(),
    );
  });
  side.querySelector("[data-add]").addEventListener("click", () => {
    add(newArea(side, { left: 0.05, top: 0.05, right: 0.95, bottom: 0.95 })).focus();
  });
}

// Choosing another sample loads the page again, which must not lose what is drawn.
JSON.parse(sessionStorage.getItem(KEPT) ?? document.getElementById("stored-areas").textContent).forEach(add);
sessionStorage.removeItem(KEPT);
document.getElementById("samples")?.addEventListener("submit", () => sessionStorage.setItem(KEPT, JSON.stringify(areas)));

form.addEventListener("submit", () => (form.elements.areas.value = JSON.stringify(areas)));
