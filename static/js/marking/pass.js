// One key point at a time: a digit changes its essay's tick, and Enter saves the screenful.

import { plain } from "./keys.js";
import { Echo } from "./slips.js";
import { nextTick } from "./ticks.js";

const form = document.getElementById("pass");
const echo = new Echo();
echo.expect(); // The second half of a double Enter must not save a screenful that nobody has read.

function turnTick(row) {
  const radios = [...row.querySelectorAll("input[type=radio]:enabled")];
  const ticks = radios.map(({ value }) => Number(value));
  const next = nextTick(ticks[radios.findIndex(({ checked }) => checked)], ticks);
  for (const radio of radios) radio.checked = Number(radio.value) === next;
  row.scrollIntoView({ block: "nearest" });
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select")) return;
  const key = plain(event.key);
  const row = /^\d$/.test(key) && form.querySelector(`[data-digit="${key}"]`);
  if (!row && (key !== "Enter" || event.target.closest("a, button, summary"))) return;
  event.preventDefault();
  if (event.repeat) return;
  if (row) {
    echo.dismiss();
    turnTick(row);
  } else if (!echo.isLikely) form.querySelector("button.primary")?.click();
});

form.addEventListener("change", () => echo.dismiss());
form.addEventListener("click", (event) => echo.isLikely && event.target.closest("button") && event.preventDefault());
