// Turns typing into keys: "3", "h", "Enter" and so on, whether or not an IME is on.

const NAMED = new Set(["Enter", "Backspace", "Delete", "ArrowUp", "ArrowDown", "Escape"]);

export function listenToKeys(desk, press) {
  const isScore = (element) => element.matches("[data-axis] input");
  const pressAll = (text) => [...text].forEach(press);

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    // The Enter that ends a conversion is the IME's. Safari sends it afterwards, and only keyCode tells.
    if (event.isComposing || event.keyCode === 229 || event.altKey) return;
    const withControl = event.ctrlKey || event.metaKey;
    if (target.matches("textarea")) {
      if (key !== "Escape" && !(key === "Enter" && withControl)) return;
    } else if (isScore(target) || target.id === "ticks") {
      if (key !== "Enter" && (withControl || !(key.length === 1 || NAMED.has(key)))) return;
    } else {
      // Elsewhere, Space and the arrows still scroll, and Enter still works a link or a button.
      const isOurs = key === "Enter" ? !target.closest("a, button, summary") : key.length === 1 && key !== " ";
      if (withControl || !isOurs) return;
    }
    event.preventDefault();
    if (!event.repeat || key.startsWith("Arrow")) press(withControl ? `Control+${key}` : key);
  });

  // What an IME, a paste or an on-screen keyboard puts into a score box.
  desk.addEventListener("beforeinput", (event) => {
    if (!isScore(event.target) || event.isComposing || !event.cancelable) return;
    event.preventDefault();
    if (event.inputType === "insertFromComposition") return; // Safari: compositionend follows with the same text.
    if (event.inputType.startsWith("delete")) press("Backspace");
    else pressAll(event.data ?? "");
  });
  desk.addEventListener("compositionend", (event) => {
    if (!isScore(event.target)) return;
    press("Redraw");
    pressAll(event.data);
  });
}

// What a key means on the pad. With an IME on, letters come full-width, and A comes as あ.
export function plain(key) {
  return key.length === 1 ? key.normalize("NFKC").toLowerCase().replace("あ", "a").replace("ー", "-") : key;
}
