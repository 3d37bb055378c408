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

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit-on-change]")) target.form.requestSubmit();
});
