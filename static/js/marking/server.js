// Talking to the server, and the copy that this browser keeps of whatever the server has not acknowledged.

const PATIENCE_MS = 15000;
const PROBLEMS = { 400: "refused", 403: "login", 404: "gone", 423: "locked", 507: "full" };

// Read afresh each time, as logging in again changes it.
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";

// Gives the server's answer, or { problem } under one of the names in _problems.html.
export async function ask(url, fields) {
  try {
    const response = await fetch(url, {
      method: fields ? "POST" : "GET",
      body: fields && new URLSearchParams(fields),
      headers: { Accept: "application/json", "X-CSRFToken": csrfToken() },
      redirect: "manual",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    if (response.type === "opaqueredirect") return { problem: "login" };
    if (response.ok || response.status === 409) return await response.json();
    return { problem: PROBLEMS[response.status] ?? "offline" };
  } catch {
    return { problem: "offline" };
  }
}

export function send(work, intent) {
  const { url, rater, revision, essayRevision, presets = {}, scores, comment, feedback = "", remarks = [] } = work;
  const shown = { rater, revision, essay_revision: essayRevision, presets: JSON.stringify(presets) };
  const typed = { scores: JSON.stringify(scores), comment, feedback, remarks: JSON.stringify(remarks) };
  return ask(`${url}save/`, { intent, ...shown, ...typed });
}

export function isSameWork(one, other) {
  const text = ({ scores, comment, feedback = "", remarks = [] }) =>
    JSON.stringify([Object.entries(scores).sort(), comment, feedback, remarks.map((r) => [r.start, r.quote, r.text])]);
  return text(one) === text(other);
}

// A browser may refuse storage, and marking must still work there.
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

const PREFIX = "unsaved:";

export const copies = {
  keep: (work) => remember(PREFIX + work.url, work),
  find: (url) => recall(PREFIX + url),
  forget: (url) => remember(PREFIX + url, null),
  // Another tab may have put different work there, which is not ours to drop.
  drop(work) {
    const copy = this.find(work.url);
    if (copy && isSameWork(copy, work)) this.forget(work.url);
  },
  of(rater) {
    try {
      const all = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
      return all.map(recall).filter((copy) => copy.rater === rater);
    } catch {
      return [];
    }
  },
};
