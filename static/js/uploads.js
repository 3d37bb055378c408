// Says at once what the server could only say after a long upload, or not at all.

const input = document.getElementById("files");

function complain(message) {
  input.value = "";
  input.setCustomValidity(message);
  input.reportValidity();
  input.form.addEventListener("input", () => input.setCustomValidity(""), { once: true });
}

input?.addEventListener("change", () => {
  const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
  if (size > Number(input.dataset.maxBytes)) complain(input.dataset.tooLarge);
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
