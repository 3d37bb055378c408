// The rubric and scheme editors come with empty rows, which are revealed one at a time.

for (const button of document.querySelectorAll("[data-reveal]")) {
  const spare = () => document.querySelector(`[data-row="${button.dataset.reveal}"][hidden]`);
  button.hidden = !spare();
  button.addEventListener("click", () => {
    const row = spare();
    row.hidden = false;
    row.querySelector("input[type=text], textarea, select").focus();
    button.hidden = !spare();
  });
}
