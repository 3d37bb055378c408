// The grid of ids: the name follows what is typed, and Enter goes to the next paper instead of importing them all.

const form = document.getElementById("claims");
const names = new Map([...(form?.querySelectorAll("option") ?? [])].map((each) => [each.value, each.textContent]));
const fields = [...(form?.querySelectorAll("[list]") ?? [])];

function showName(field) {
  field.closest(".claim").querySelector("output").value = names.get(field.value.normalize("NFKC").trim()) ?? "";
}

form?.addEventListener("input", ({ target }) => fields.includes(target) && showName(target));

form?.addEventListener("click", ({ target }) => {
  if (!target.dataset.offer) return;
  const field = target.closest(".claim").querySelector("[list]");
  field.value = target.dataset.offer;
  showName(field);
});

form?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
  event.preventDefault();
  const own = event.target.closest(".claim").querySelector("[list]");
  (fields[fields.indexOf(own) + 1] ?? form.querySelector(".primary")).focus();
});
