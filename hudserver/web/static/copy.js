// Buttons that copy the text of the element that their data-copy names.
for (const button of document.querySelectorAll("[data-copy]")) {
  const source = document.getElementById(button.dataset.copy);
  const outcome = button.nextElementSibling;
  button.hidden = false;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(source.textContent);
      outcome.textContent = "Copied.";
    } catch {
      // Browsers keep the clipboard from pages that are not HTTPS.
      source.closest("details")?.setAttribute("open", "");
      if (source.select) source.select();
      else getSelection().selectAllChildren(source);
      outcome.textContent = "It is selected: press Ctrl+C, or ⌘C on a Mac.";
    }
  });
}
