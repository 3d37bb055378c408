// What holds for every form and htmx request: it is sent once, and if it cannot arrive, the page stays and says so.

const RETRY_MS = 2000;
const DOUBLE_CLICK_MS = 1000;

const connection = document.getElementById("connection");
const interrupted = new Map(); // Parts of the page whose refresh failed, with the address of each.
let hasUnsent = false;
let hasTyped = false;
let retry = 0;

// Read afresh each time, as logging in again in another tab changes it.
const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];

function say(trouble) {
  for (const notice of connection.children) notice.hidden = notice.dataset.trouble !== trouble;
  document.body.classList.toggle("offline", trouble === "offline");
  clearTimeout(retry);
  if (trouble === "offline") retry = setTimeout(reconnect, RETRY_MS);
}

function troubleOf(status) {
  if (status === 401) return "loggedIn" in connection.dataset ? "login" : "";
  return status === 204 ? "" : "offline";
}

async function reconnect() {
  const response = await fetch(connection.dataset.check).catch(() => null);
  const trouble = troubleOf(response?.status);
  say(trouble || (hasUnsent ? "back" : ""));
  if (trouble) return;
  for (const [source, path] of interrupted) if (source.isConnected) htmx.ajax("GET", path, { source });
  interrupted.clear();
  hasUnsent = false;
}

// Synchronous, because a submission can be held back only during its event. Once it has gone, a failure would put
// the browser's own error page in place of all that was typed.
function troubleNow() {
  const check = new XMLHttpRequest();
  check.open("GET", connection.dataset.check, false);
  try {
    check.send();
  } catch {
    return "offline";
  }
  return troubleOf(check.status);
}

document.addEventListener("input", () => (hasTyped = true));

// The second half of a double click may land on the next page, where another button has come under the pointer.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail > 1 && button?.type === "submit" && button.form) event.preventDefault();
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (form.ariaBusy || (question && !window.confirm(question))) return event.preventDefault();
  let trouble = troubleNow();
  if (trouble === "login" && form.closest("header")) trouble = ""; // Logging out and the language need no login.
  say(trouble);
  hasUnsent = Boolean(trouble);
  if (trouble) return event.preventDefault();
  form.elements.csrfmiddlewaretoken.value = csrfToken() ?? form.elements.csrfmiddlewaretoken.value;
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), DOUBLE_CLICK_MS); // After that, the server recognises a repeat.
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
  detail.formData.delete("csrfmiddlewaretoken");
});

function fail({ requestConfig: { elt: source, verb, path }, target }, trouble) {
  if (verb === "get") interrupted.set(source, path);
  else if (!target.contains(source)) target.replaceChildren(); // An earlier answer must not pass for this one's.
  hasUnsent ||= verb !== "get";
  say(trouble);
}

document.addEventListener("htmx:sendError", ({ detail }) => fail(detail, "offline"));
document.addEventListener("htmx:responseError", ({ detail }) => {
  if ([502, 503, 504].includes(detail.xhr.status)) fail(detail, "offline");
  else if (detail.requestConfig.verb !== "get") fail(detail, "refused");
});

// An expired login answers with the login page, which must not be swapped into a corner of this one.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (new URL(detail.xhr.responseURL).pathname !== "/login/") return;
  detail.shouldSwap = false;
  if (hasTyped) fail(detail, "login");
  else window.location.reload();
});
