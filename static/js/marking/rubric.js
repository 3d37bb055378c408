// The rubric editor comes with empty axes, which are revealed one at a time.

const button = document.getElementById("add-axis");
const spare = () => document.querySelector(".axis-form[hidden]");

button.hidden = !spare();
button.addEventListener("click", () => {
  const axis = spare();
  axis.hidden = false;
  axis.querySelector("input[type=text]").focus();
  button.hidden = !spare();
});
