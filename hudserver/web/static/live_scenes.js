// Keeps each part marked data-live current by fetching the page again, while someone is looking at it.
"use strict";

const REFRESH_MILLISECONDS = 5000;
const following = document.getElementById("following");
let submitted = false;
let pressed = false;

// A form's id is new in every copy of the page, so it does not count as a change.
function outline(part) {
  const copy = part.cloneNode(true);
  copy.querySelectorAll("[name=once]").forEach((input) => input.remove());
  return copy.innerHTML;
}

function fieldKey(field) {
  return `${field.form.elements.control?.value} ${field.name}`;
}

// What was typed or chosen goes over into the fresh copy.
function replace(shown, fresh) {
  const fields = (part) => [...part.querySelectorAll("input:not([type=hidden]), select")];
  const values = new Map(fields(shown).map((field) => [fieldKey(field), field.value]));
  const focused = shown.contains(document.activeElement) && document.activeElement.href;
  const scrolled = shown.scrollTop;
  shown.replaceWith(fresh);
  for (const field of fields(fresh)) field.value = values.get(fieldKey(field)) ?? field.value;
  fresh.scrollTop = scrolled;
  [...fresh.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
}

async function refresh() {
  const response = await fetch(location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const shown of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(shown.id);
    if (!fresh) return false;
    // A form that is on its way keeps its id, so that a second click on it is known for a repeat.
    const inUse = submitted || pressed || shown.querySelector("input:focus, select:focus, details[open]");
    if (!inUse && outline(fresh) !== outline(shown)) replace(shown, fresh);
  }
  return true;
}

async function follow() {
  if (following.checked && !document.hidden) {
    document.getElementById("stale").hidden = await refresh().catch(() => false);
  }
  setTimeout(follow, REFRESH_MILLISECONDS);
}

addEventListener("submit", () => (submitted = true));
addEventListener("pageshow", () => (submitted = false));
for (const name of ["pointerdown", "pointerup", "pointercancel"]) {
  addEventListener(name, () => (pressed = name === "pointerdown"));
}
following.parentElement.hidden = false;
setTimeout(follow, REFRESH_MILLISECONDS);
