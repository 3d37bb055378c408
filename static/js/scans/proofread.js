// Proofreading: each line's picture beside its text, and Enter to go from one doubtful character to the next.

const MARGIN = 4;

const form = document.getElementById("proof");
const boxOf = (line) => line.dataset.box.split(" ").map(Number);
let isEdited = false;

for (const part of document.querySelectorAll("[data-cut]")) {
  const picture = part.querySelector("img");
  picture.decode().then(() => {
    for (const canvas of part.querySelectorAll("canvas")) {
      const [left, top, right, bottom] = boxOf(canvas.parentElement);
      Object.assign(canvas, { width: right - left + 2 * MARGIN, height: bottom - top + 2 * MARGIN });
      canvas.getContext("2d").drawImage(picture, MARGIN - left, MARGIN - top);
    }
    if ("grid" in part.dataset) part.querySelectorAll("canvas").forEach(spread);
  }, () => (part.querySelector("[role=alert]").hidden = false));
}

// So that each character stands beside its cell, and one that is missing shows.
function spread(canvas) {
  const cell = (Math.min(canvas.width, canvas.height) - 2 * MARGIN) * (canvas.clientWidth / canvas.width);
  canvas.nextElementSibling.style.letterSpacing = `max(0px, ${cell}px - 1em)`;
}

// Past the last one, it goes to the button that saves.
function jump(isBack) {
  const selection = getSelection();
  const here = document.activeElement.matches(".typed") && selection.rangeCount ? selection.getRangeAt(0) : null;
  const marks = [...document.querySelectorAll(".typed mark")].filter((mark) => mark.textContent);
  const lies = (way) => (mark) => !here || (!here.intersectsNode(mark) && here.comparePoint(mark, 0) === way);
  const mark = isBack ? marks.findLast(lies(-1)) : marks.find(lies(1));
  if (!mark) return isBack || document.getElementById("checked").focus();
  mark.closest(".typed").focus();
  selection.selectAllChildren(mark);
  mark.scrollIntoView({ block: "nearest", inline: "nearest" });
}

document.addEventListener("keydown", (event) => {
  // An input method takes Enter to settle its word. Safari tells so only by the key code.
  if (event.key !== "Enter" || event.isComposing || event.keyCode === 229) return;
  const isInALine = event.target.matches(".proof:not(.whole) .typed");
  if (event.ctrlKey || event.metaKey) form.requestSubmit();
  else if (event.repeat && event.target.id === "checked") return event.preventDefault();
  else if (isInALine || event.target === document.body || event.shiftKey) jump(event.shiftKey);
  else return;
  event.preventDefault();
});

form.addEventListener("submit", () => {
  const lines = [...document.querySelectorAll(".line")].map((line) => {
    const [left, top, right, bottom] = boxOf(line);
    const { cut } = line.closest("[data-cut]").dataset;
    const text = line.querySelector(".typed").innerText.replace(/\n+$/, "");
    return { cut, text, opens: line.querySelector("input").checked, left, top, right, bottom };
  });
  form.elements.lines.value = JSON.stringify(lines);
});

document.addEventListener("input", () => (isEdited = true));
window.addEventListener("beforeunload", (event) => isEdited && !form.ariaBusy && event.preventDefault());
// With no draft at all, typing can start at once. A page that was left unused must not take Enter from the draft.
if (!document.querySelector(".proof:not(.whole)")) document.querySelector(".typed").focus({ preventScroll: true });
