// A student's form: it counts as they write, keeps a draft on the device, and stays in place if sending fails.

import { cleaned, countCharacters } from "./count.js";

const PATIENCE_MS = 20000;
const POLL_MS = 600;

const form = document.getElementById("writing");
const box = form.elements.text;
const problem = document.getElementById("problem");
const handedIn = JSON.parse(document.getElementById("handed-in").textContent);

// Storage may be full or turned off. The page then works without it, and does not say that a draft is kept.
function stored(action) {
  try {
    return action(localStorage, form.dataset.draft);
  } catch {
    return null;
  }
}

function isOutsideLimits() {
  const count = countCharacters(box.value);
  return count < Number(form.dataset.fewest) || count > (Number(form.dataset.most) || Infinity);
}

function showState() {
  const count = document.getElementById("count");
  count.textContent = countCharacters(box.value);
  count.classList.toggle("red", isOutsideLimits() && box.value !== "");
  document.getElementById("kept").hidden = stored((store, key) => store.getItem(key)) !== box.value;
}

function keepDraft(text) {
  const isWorthKeeping = ![handedIn, ""].includes(cleaned(text));
  stored((store, key) => (isWorthKeeping ? store.setItem(key, text) : store.removeItem(key)));
  return isWorthKeeping;
}

function say(message) {
  problem.textContent = message;
  problem.hidden = !message;
  if (message) problem.scrollIntoView({ block: "nearest" });
}

async function request(options = {}) {
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), PATIENCE_MS);
  const response = await fetch(location.pathname, { ...options, signal: giveUp.signal });
  return { status: response.status, page: new DOMParser().parseFromString(await response.text(), "text/html") };
}

function showPractice(page) {
  const practice = document.getElementById("practice");
  const fresh = page?.getElementById("practice");
  if (fresh && !fresh.isEqualNode(practice)) {
    practice.replaceChildren(...fresh.childNodes);
    practice.toggleAttribute("data-waiting", fresh.hasAttribute("data-waiting"));
  }
  clearTimeout(nextPoll);
  if (practice?.hasAttribute("data-waiting") && (!page || fresh)) nextPoll = setTimeout(pollPractice, pause());
}

let nextPoll;
let polls = 0;
const pause = () => POLL_MS * Math.min(10, 1 + polls++ / 8); // A whole class may be waiting for one worker.

async function pollPractice() {
  const { status, page } = await request().catch(() => ({}));
  showPractice(status === 200 ? page : null);
}

async function send(isPractice) {
  const body = new FormData(form);
  if (isPractice) body.set("practise", "");
  const { status, page } = await request({ method: "POST", body }).catch(() => ({ status: 503 }));
  const answer = page?.getElementById("problem");
  if (!answer) return say(status >= 500 ? form.dataset.offline : form.dataset.shutOut);
  say(answer.textContent);
  if (status !== 200) return;
  if (isPractice) {
    polls = 0;
    return showPractice(page);
  }
  history.scrollRestoration = "manual"; // The receipt is at the top.
  window.scrollTo(0, 0);
  location.replace(location.pathname);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const isPractice = event.submitter?.name === "practise";
  if (form.ariaBusy) return;
  if ([...cleaned(box.value)].length > Number(form.dataset.limit)) return say(form.dataset.tooLong);
  if (!isPractice && cleaned(box.value) && isOutsideLimits() && !window.confirm(form.dataset.outside)) return;
  form.ariaBusy = "true";
  await send(isPractice);
  form.ariaBusy = null;
});

box.addEventListener("input", () => {
  keepDraft(box.value);
  showState();
});

const draft = stored((store, key) => store.getItem(key));
if (draft && keepDraft(draft) && problem.hidden) {
  box.value = draft;
  form.hidden = false;
}
showState();
showPractice(null);
