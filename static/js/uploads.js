// Says at once what the server could only say after a long upload, or not at all.

const input = document.getElementById("files");

function complain(message) {
  input.value = "";
  input.setCustomValidity(message);
  input.reportValidity();
  input.form.addEventListener("input", () => input.setCustomValidity(""), { once: true });
}

// A class's scan is usually larger than this page takes, so the files move to the form for scans.
function offerAsScans() {
  const offer = document.getElementById("as-scans")?.content;
  const scans = document.getElementById("scan-files") ?? offer?.getElementById("scan-files");
  const mayBeScan = (file) => scans.accept.split(",").some((suffix) => file.name.toLowerCase().endsWith(suffix));
  if (!scans || ![...input.files].every(mayBeScan)) return false;
  const moved = new DataTransfer();
  for (const file of input.files) moved.items.add(file);
  scans.files = moved.files;
  input.value = "";
  input.form.before(offer);
  scans.form.querySelector("button").focus();
  return true;
}

input?.addEventListener("change", () => {
  const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
  if (size > Number(input.dataset.maxBytes) && !offerAsScans()) complain(input.dataset.tooLarge);
});

input?.addEventListener("drop", (event) => {
  if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
    event.preventDefault();
    complain(input.dataset.noFolders);
  }
});

for (const name of ["dragenter", "dragleave", "drop"]) {
  input?.addEventListener(name, () => input.classList.toggle("over", name === "dragenter"));
}
