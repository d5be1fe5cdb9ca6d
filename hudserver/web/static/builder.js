// Shows what the server makes of the builder's form while it is filled in. No rule of the game lives here.
"use strict";

const PAUSE_MILLISECONDS = 200;
const CHOICE = "[aria-describedby]";

function differsFromServed(form) {
  const served = form.cloneNode(true);
  served.reset();
  const choices = (of) => JSON.stringify([...of.querySelectorAll(CHOICE)].map((each) => [each.value, each.checked]));
  return choices(form) !== choices(served);
}

function watch(form) {
  const state = document.getElementById("preview-state");
  let timer;
  let edits = 0;
  let unsaved = false;

  function adopt(page) {
    for (const part of form.querySelectorAll("[data-live]")) {
      const fresh = page.getElementById(part.id);
      // Leaving what is the same keeps a screen reader from saying it again.
      if (fresh && !fresh.isEqualNode(part)) part.replaceChildren(...fresh.childNodes);
    }
    for (const input of form.querySelectorAll(CHOICE)) {
      if (page.getElementById(input.id)?.hasAttribute("aria-invalid")) input.setAttribute("aria-invalid", "true");
      else input.removeAttribute("aria-invalid");
    }
  }

  async function preview() {
    const asked = edits;
    let page = null;
    try {
      const body = new URLSearchParams(new FormData(form));
      const response = await fetch(`${form.getAttribute("action")}/preview`, { method: "POST", body });
      if (response.ok) page = new DOMParser().parseFromString(await response.text(), "text/html");
    } catch {
      // The server is out of reach, which is reported below.
    }
    if (asked !== edits) return;
    if (page) adopt(page);
    state.textContent = page ? "Not saved yet." : "The totals could not be brought up to date. Save to see why.";
  }

  function edited() {
    edits += 1;
    unsaved = true;
    clearTimeout(timer);
    timer = setTimeout(preview, PAUSE_MILLISECONDS);
  }

  form.addEventListener("input", (event) => event.target.matches(CHOICE) && edited());
  // What was typed before this script arrived, or put back by the browser, raised no event here.
  window.addEventListener("pageshow", () => differsFromServed(form) && edited());
  form.addEventListener("invalid", (event) => event.target.closest("details")?.setAttribute("open", ""), true);
  form.addEventListener("submit", () => {
    unsaved = false;
    clearTimeout(timer);
  });
  window.addEventListener("beforeunload", (event) => {
    if (unsaved) event.preventDefault();
  });
}

document.querySelectorAll("form.builder").forEach(watch);
