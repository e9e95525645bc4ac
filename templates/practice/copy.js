"use strict";
document.documentElement.classList.add("scripted");

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  const label = button.firstChild;
  try {
    await navigator.clipboard.writeText(source.value);
    label.data = "Copied";
  } catch {
    // There is no clipboard over plain HTTP, so leave the text ready for the student to copy.
    source.focus();
    source.select();
    label.data = document.execCommand("copy") ? "Copied" : "Selected";
  }
  setTimeout(() => (label.data = "Copy"), 2000);
});
