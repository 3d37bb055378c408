// Sends the secret that follows the # of a personal link. The # stays through the redirect, so a bookmark works.

const form = document.getElementById("enter");

function enter() {
  if (location.hash.length < 2) return;
  form.elements.code.value = location.hash.slice(1);
  form.action = location.pathname + location.hash;
  form.submit();
}

if (!("refused" in form.dataset)) enter();
window.addEventListener("hashchange", enter);
