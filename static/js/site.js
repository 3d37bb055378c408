// Small behaviours that any page may ask for with a data attribute.

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (button) {
    document.getElementById(button.dataset.copy).select();
    document.execCommand("copy"); // navigator.clipboard needs HTTPS, which a school network may lack.
    button.textContent = button.dataset.done;
  }
  if (target.matches("[data-add-textarea]")) {
    const box = Object.assign(target.previousElementSibling.cloneNode(), { value: "" });
    target.before(box);
    box.focus();
  }
  if (target.closest("[data-print]")) window.print();
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !window.confirm(question)) event.preventDefault();
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit-on-change]")) target.form.requestSubmit();
});

// An expired login answers with the login page, which must not be swapped into a corner of this one.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (new URL(detail.xhr.responseURL).pathname === "/login/") {
    detail.shouldSwap = false;
    window.location.reload();
  }
});
