// Sets each feedback sheet in the largest type that fits one A4 page. What cannot fit runs on, and is never cut.

const PAGE_HEIGHT = (268 / 25.4) * 96; // 273 mm between the margins, less a little for a printer's own rounding.
const STEPS = ["1", "2", "3", "4", "5", "overlong"];

function isTooTall(sheet) {
  const top = sheet.firstElementChild.getBoundingClientRect().top;
  return sheet.lastElementChild.getBoundingClientRect().bottom - top > PAGE_HEIGHT;
}

function fitSheets() {
  let sheets = [...document.querySelectorAll(".sheet")];
  for (const step of STEPS) {
    // All are measured before any is changed, so that the browser lays them out once a step.
    sheets = sheets.filter(isTooTall);
    for (const sheet of sheets) sheet.dataset.fit = step;
  }
  if (sheets.length) {
    const notice = document.getElementById("overlong");
    notice.lastElementChild.textContent = sheets.map((sheet) => sheet.querySelector(".whose").textContent).join(", ");
    notice.hidden = false;
  }
  document.querySelector(".sheets")?.classList.add("fitted");
}

fitSheets();
