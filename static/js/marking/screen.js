// The rater's screen. One request is under way at a time, and each names the essay that it was typed for.

import { Comments } from "./comments.js";
import { listenToKeys, plain } from "./keys.js";
import { Scores } from "./scores.js";
import { ask, copies, csrfToken, isSameWork, recall, remember, send } from "./server.js";
import { Echo, Letters } from "./slips.js";

const RETRY_MS = 2000;
const PASSING = ["offline", "login", "full"];
const REFUSALS = ["range", "incomplete", "spent", "words", "unselected"];

const byId = (id) => document.getElementById(id);
const desk = byId("desk");
const comments = new Comments(desk, changed);
const scores = new Scores(desk, JSON.parse(byId("worths").textContent));
const { pad, ticks } = scores;
const echo = new Echo();
const { rater, pile } = desk.dataset;

let essay; // What is on screen, and under `stored` what the server holds for it.
let problem = "locked" in desk.dataset ? "locked" : "";
let move = ""; // "confirm", "hold" or "previous", from when it is asked for until another essay is shown.
let typedAhead = []; // Keys pressed during a move. They are meant for the next essay.
let isSyncing = false;
let isCopied = true;
const trail = [];

const work = () => ({
  url: essay.url,
  rater,
  revision: essay.stored.revision,
  essayRevision: essay.essayRevision,
  presets: essay.presets,
  scores: scores.values,
  ...comments.texts,
});
const isUnsaved = () => !isSameWork(work(), essay.stored);
const isHalted = () => problem && problem !== "refused" && !PASSING.includes(problem);

const saying = () => byId("save-state").dataset.state;

function say(state) {
  const line = byId("save-state");
  line.dataset.state = state;
  line.textContent = line.dataset[state] ?? "";
}

function sayStored() {
  const { isConfirmed, isDraft } = essay.stored;
  say(isConfirmed ? "confirmed" : isDraft ? "saved" : "empty");
}

function setProblem(name) {
  problem = name;
  for (const notice of desk.querySelectorAll("[data-problem]")) notice.hidden = notice.dataset.problem !== name;
  comments.readOnly = Boolean(move || isHalted());
  if (name) say("unsaved");
}

function setMove(name) {
  move = name;
  comments.readOnly = Boolean(move || isHalted());
  desk.classList.toggle("moving", Boolean(name));
}

function changed() {
  scores.drawTotal();
  echo.dismiss();
  if (problem === "refused") setProblem("");
  isCopied = copies.keep(work());
  if (problem) say("unsaved");
  else if (isSyncing || isUnsaved()) say("saving");
  else sayStored();
  sync();
}

async function sync() {
  if (isSyncing || isHalted()) return;
  isSyncing = true;
  try {
    while ((move || isUnsaved()) && (await step()));
  } finally {
    isSyncing = false;
  }
  if (!problem && !isUnsaved()) copies.drop(work());
}

// Sends what is on screen, and says whether to go on.
async function step() {
  const sent = work();
  const intent = move === "previous" ? (isUnsaved() ? "draft" : "") : move || "draft";
  const answer = await insist(() => (intent ? send(sent, intent) : ask(trail.at(-1) ?? essay.previous)));
  if (answer.problem) {
    halt(answer);
    return false;
  }
  setProblem("");
  if (answer.stored) {
    const { comment, feedback, remarks } = sent;
    essay.stored = { ...answer.stored, comment, feedback, remarks }; // As typed, however it was encoded on the way.
    if (isUnsaved()) copies.keep(work());
    else copies.drop(sent);
  }
  if (intent === "draft") {
    // A word about a refused key stays up.
    if (!move && !isUnsaved() && !REFUSALS.includes(saying())) sayStored();
  } else {
    if (intent) trail.push(essay.url);
    else trail.pop();
    return arrive(answer.next, intent);
  }
  return true;
}

// The same request is repeated, as the server may have acted on one whose answer was lost.
async function insist(request) {
  for (;;) {
    const answer = await request();
    if (!PASSING.includes(answer.problem)) return answer;
    setProblem(answer.problem);
    typedAhead = []; // They were typed for an essay that did not come.
    await new Promise((retry) => setTimeout(retry, RETRY_MS));
  }
}

function halt({ problem, stored }) {
  setMove("");
  typedAhead = [];
  setProblem(problem);
  if (problem === "gone" || problem === "locked") copies.forget(essay.url);
  if (problem === "locked") scores.load(essay.stored.scores);
  if (stored) offerChoice(stored);
}

function offerChoice(stored) {
  essay.elsewhere = stored;
  byId("saved-elsewhere").textContent = `${scores.spell(stored.scores)} ${stored.feedback} ${stored.comment}`;
  setProblem("elsewhere");
}

function arrive(sheet, intent) {
  if (!sheet || sheet.state.layout !== essay.layout) {
    window.location.assign(sheet?.state.url ?? pile);
    return false;
  }
  document.activeElement.blur(); // Makes an IME hand over what was typed ahead into it.
  const anchorsWereOpen = byId("anchors").querySelector("details")?.open;
  for (const [id, html] of Object.entries(sheet.parts)) byId(id).innerHTML = html;
  byId("anchors").querySelector("details")?.toggleAttribute("open", Boolean(anchorsWereOpen));
  history.replaceState(null, "", sheet.state.url);
  document.querySelector("header [name=next]").value = sheet.state.url; // Where the language switch comes back to.
  if (byId("essay").getBoundingClientRect().top < 0) byId("essay").scrollIntoView();
  desk.querySelector(".scoring").scrollTop = 0;
  setMove("");
  show(sheet.state);
  if (intent && saying() === "empty") say("moved");
  replay();
  return !isHalted();
}

// A second Enter, an A or an H cannot be about an essay that had not appeared yet. Scores and comments can.
function replay() {
  const keys = typedAhead;
  typedAhead = [];
  let hasTyped = false;
  for (const key of keys) {
    if (move) typedAhead.push(key);
    else if (comments.hasFocus && key !== "Escape" && key !== "Control+Enter") comments.type(key);
    else if (plain(key) in letters.marking || (key.endsWith("Enter") && !hasTyped)) continue;
    else if (press(key) === false) return;
    hasTyped ||= /^\d$/.test(plain(key));
  }
}

function show(state) {
  essay = state;
  if (problem === "locked") copies.forget(essay.url); // What a lock refused must not come back when it is lifted.
  const copy = copies.find(essay.url);
  ticks.show(essay);
  load(copy ? withTodaysRules(copy) : essay.stored);
  desk.querySelector("[data-command=previous]").disabled = !trail.length && !essay.previous;
  turn(desk.classList.contains("vertical"));
  if (problem !== "locked") sayStored();
  if (!copy) return;
  copies.keep({ ...work(), revision: copy.revision }); // Less any score that the rubric no longer has.
  if (!isUnsaved()) copies.drop(work());
  else if (copy.revision !== essay.stored.revision) offerChoice(essay.stored);
  else say("saving");
}

// A rule that the rater left alone follows the text and the scheme, which may have changed since the copy was kept.
function withTodaysRules(copy) {
  const untouched = Object.entries(essay.presets).filter(([key]) => copy.scores[key] === copy.presets?.[key]);
  return { ...copy, scores: { ...copy.scores, ...Object.fromEntries(untouched) } };
}

function load(work) {
  comments.load(work);
  scores.load(work.scores);
}

function turn(isVertical) {
  desk.classList.toggle("vertical", isVertical);
  desk.querySelector("[data-command=turn]").ariaPressed = isVertical;
  desk.querySelector("#essay .essay").tabIndex = isVertical ? 0 : -1; // Vertical text may need scrolling.
}

function startMove(name) {
  letters.cancel();
  echo.expect();
  scores.focus();
  setMove(name);
  if (!problem) say("saving");
  sync();
}

const commands = {
  confirm() {
    if (pad.isComplete) return startMove("confirm");
    pad.moveToGap();
    pad.reveal();
    say("incomplete");
    return false;
  },
  accept() {
    if (!Object.keys(essay.suggested).length) return;
    pad.load({ ...pad.scores, ...essay.suggested });
    isCopied = copies.keep(work());
    if (pad.isComplete) startMove("confirm");
    else changed();
  },
  hold: () => startMove("hold"),
  previous: () => (trail.length || essay.previous) && startMove("previous"),
  redPen: () => comments.redPen.add() || say("unselected"),
  removeRemark(button) {
    comments.redPen.remove(button);
    scores.focus();
  },
  draft(button) {
    comments.acceptDraft(button.value);
    scores.focus();
  },
  note: () => comments.boxes.comment.focus(),
  feedback: () => comments.boxes.feedback.focus(),
};

// These work whatever else is going on.
const remedies = {
  turn() {
    turn(!desk.classList.contains("vertical"));
    remember("vertical", desk.classList.contains("vertical"));
    scores.focus();
  },
  takeStored() {
    copies.drop(work());
    essay.stored = essay.elsewhere;
    load(essay.stored);
    setProblem("");
    sayStored();
  },
  keepMine() {
    essay.stored = essay.elsewhere;
    setProblem("");
    scores.focus();
    changed();
  },
};

const letters = new Letters({
  marking: { a: commands.accept, h: commands.hold },
  harmless: { p: commands.previous, c: commands.note, f: commands.feedback, r: commands.redPen, v: remedies.turn },
  onWords: () => say("words"),
});

const confirmOnce = () => echo.isLikely || commands.confirm();
const KEYS = {
  Enter: confirmOnce,
  "Control+Enter": confirmOnce,
  " ": () => scores.down(),
  ArrowDown: () => scores.down(),
  ArrowUp: () => scores.up(),
  "-": () => ticks.focus(),
  Escape: () => scores.focus(),
};

// Gives false for a key that was refused.
function press(raw) {
  const key = plain(raw);
  if (key === "Redraw") return pad.draw();
  if (/^\d$|Enter$/.test(key)) letters.end();
  if (move) return void (problem || typedAhead.push(raw));
  if (isHalted()) return key === "v" ? remedies.turn() : key === "p" && problem === "locked" && goBackToRead();
  if (/^\p{L}$/u.test(key)) return letters.type(key);
  letters.interrupt();
  if (/^\d$/.test(key)) return typeDigit(key);
  if (key === "Backspace" || key === "Delete") {
    scores.erase();
    return changed();
  }
  return KEYS[key]?.();
}

function typeDigit(digit) {
  const refusal = scores.type(digit);
  changed();
  if (refusal) say(refusal);
  return !refusal;
}

function goBackToRead() {
  if (essay.previous) window.location.assign(essay.previous);
}

desk.addEventListener("click", ({ target, detail: clicks }) => {
  const button = target.closest("button");
  if (!button) return;
  const { command, phrase } = button.dataset;
  if (command in remedies) return remedies[command]();
  if (command === "previous" && problem === "locked") return goBackToRead();
  // A finger's second tap is not counted as a double click, and the next essay may have moved another button under it.
  if (move || isHalted() || (echo.isLikely && (command || clicks > 1))) return;
  if (command) return clicks > 1 || commands[command](button); // However slow the system lets a double click be.
  if (phrase) {
    comments.addPhrase(phrase);
    return scores.focus();
  }
  if (scores.click(button)) changed();
});

// Work typed into other essays, in a tab that was closed before it could be saved.
async function saveLeftBehind() {
  for (const copy of copies.of(rater).filter(({ url }) => url !== essay.url)) {
    const { problem } = await send(copy, "draft");
    if (!problem || problem === "gone" || problem === "locked") copies.drop(copy);
    else if (problem === "elsewhere" || problem === "outdated") {
      byId("left-behind").hidden = false;
      byId("left-behind").querySelector("a").href = copy.url;
    }
  }
}

desk.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
  detail.parameters.comment = comments.phrase;
});
desk.addEventListener("htmx:afterSwap", () => scores.focus());
window.addEventListener("beforeunload", (event) => {
  // After a reload the copy comes back, so only a failure that outlasts the page is worth a question.
  if (isUnsaved() && (!isCopied || PASSING.includes(problem))) event.preventDefault();
});
listenToKeys(desk, press);
desk.classList.toggle("vertical", recall("vertical") === true);
show(JSON.parse(byId("state").textContent));
sync();
saveLeftBehind();
