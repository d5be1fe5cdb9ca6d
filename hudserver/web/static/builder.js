// Saves the builder's form as it is filled in, and shows what the server makes of it. No rule of the game lives here.
"use strict";

const PAUSE_MILLISECONDS = 200;
const RETRY_MILLISECONDS = 5000;
const CHOICE = "[aria-describedby]";

function changedSinceServed(form) {
  const served = form.cloneNode(true);
  served.reset();
  const before = served.querySelectorAll(CHOICE);
  return [...form.querySelectorAll(CHOICE)].filter((input, at) => input.value !== before[at].value);
}

function watch(form) {
  const address = `${new URL(form.action).pathname}/keep`;
  const state = document.getElementById("save-state");
  const shown = document.getElementById("shown");
  let timer;
  let edits = 0;
  let sent = 0;
  let saving = null;
  let heldButton = null;
  // Whether leaving now would lose something: the server was out of reach, or would not take an answer.
  let atRisk = "leftOut" in state.dataset;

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
    shown.value = page.getElementById("shown").value;
    state.textContent = page.getElementById("save-state").textContent;
    atRisk = "leftOut" in page.getElementById("save-state").dataset;
  }

  async function post() {
    sent = edits;
    try {
      const body = new URLSearchParams(new FormData(form));
      // That belongs to the button which is pressed in the end.
      body.delete("once");
      const response = await fetch(address, { method: "POST", body, keepalive: true });
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      return response.ok && page.getElementById("shown") ? page : null;
    } catch {
      return null;
    }
  }

  // One at a time, so that an older answer cannot arrive after a newer one.
  async function save() {
    if (saving) return;
    saving = post();
    const page = await saving;
    saving = null;
    const button = heldButton;
    heldButton = null;
    if (button) form.requestSubmit(button);
    else if (sent !== edits) save();
    else if (page) adopt(page);
    else {
      atRisk = true;
      state.textContent = "Not saved. Trying again; press Save to see why.";
      later(RETRY_MILLISECONDS);
    }
  }

  function later(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(save, milliseconds);
  }

  function edited(input) {
    // The server skips an answer that is as it was shown. This one counts even if it is typed back to that.
    const values = JSON.parse(shown.value);
    delete values[input.name];
    shown.value = JSON.stringify(values);
    edits += 1;
    state.textContent = "Saving…";
    later(PAUSE_MILLISECONDS);
  }

  function saveAtOnce() {
    if (sent === edits) return;
    clearTimeout(timer);
    if (saving) post();
    else save();
  }

  form.addEventListener("input", (event) => event.target.matches(CHOICE) && edited(event.target));
  // What was typed before this script arrived raised no event here.
  changedSinceServed(form).forEach(edited);
  form.addEventListener("submit", (event) => {
    clearTimeout(timer);
    if (saving) {
      // A save that arrived after Finish would begin a new draft.
      event.preventDefault();
      heldButton = event.submitter ?? form.querySelector("button");
    } else {
      sent = edits;
      atRisk = false;
    }
  });
  document.addEventListener("visibilitychange", () => document.hidden && saveAtOnce());
  window.addEventListener("beforeunload", (event) => {
    saveAtOnce();
    if (atRisk) event.preventDefault();
  });
}

document.querySelectorAll("form.builder").forEach(watch);
