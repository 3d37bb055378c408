// Sends scans a part at a time, so that size is no obstacle and a lost connection loses only one part.

const PART_BYTES = 4 * 2 ** 20;
const RETRY_MS = 2000;
const PASSING = [502, 503, 504];
const STRAY = /^(\.|Thumbs\.db$|desktop\.ini$)/i;

// The ordinary upload page keeps the form in a template until it is needed.
const form = (document.getElementById("as-scans")?.content ?? document).getElementById("scan-upload");
const keys = new WeakMap(); // So that pressing the button again goes on with a file, and does not send it twice.
let isSending = false;

// crypto.randomUUID needs HTTPS, which a school network may lack.
const newKey = () => [...crypto.getRandomValues(new Uint8Array(16))].map((n) => n.toString(16).padStart(2, "0")).join("");
const stem = (file) => file.name.replace(/\.[^.]*$/, "");

function say(problem) {
  Object.assign(form.querySelector("[role=alert]"), { textContent: problem, hidden: !problem });
}

async function sendPart(file, offset) {
  const body = new FormData();
  const fields = { stack: form.elements.stack.value, key: keys.get(file), name: file.name, size: file.size, offset };
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  body.set("content", new Blob([await file.slice(offset, offset + PART_BYTES).arrayBuffer()]), "part");
  for (;;) {
    const headers = { "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] };
    const response = await fetch(form.dataset.parts, { method: "POST", body, headers }).catch(() => null);
    if (response && !PASSING.includes(response.status)) return response.json();
    say(form.dataset.waiting);
    await new Promise((retry) => setTimeout(retry, RETRY_MS));
  }
}

// It gives the problem, if there is one.
async function send(files) {
  const bar = form.querySelector("progress");
  const total = files.reduce((sum, file) => sum + file.size, 0);
  if (total > Number(form.dataset.maxBytes)) return form.dataset.tooLarge;
  Object.assign(bar, { max: total || 1, hidden: false });
  let before = 0;
  for (const file of files) {
    if (!keys.has(file)) keys.set(file, newKey());
    let offset = 0;
    do {
      const { received, problem } = await sendPart(file, offset).catch(() => ({ problem: form.dataset.refused }));
      say("");
      if (problem) return problem;
      offset = received;
      bar.value = before + offset;
    } while (offset < file.size);
    before += file.size;
  }
}

form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isSending) return;
  const chosen = [...form.elements.files.files];
  const files = chosen.length > 1 ? chosen.filter((file) => !STRAY.test(file.name)) : chosen;
  files.sort((a, b) => stem(a).localeCompare(stem(b), "en", { numeric: true }));
  isSending = form.querySelector("button").disabled = true;
  const problem = await send(files);
  isSending = false;
  if (!problem) return window.location.assign(form.dataset.next);
  say(problem);
  form.querySelector("button").disabled = false;
});

window.addEventListener("beforeunload", (event) => isSending && event.preventDefault());
