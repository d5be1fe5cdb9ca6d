// Keeps the list of scenes current by fetching the page again, while someone is looking at it.
"use strict";

const REFRESH_MILLISECONDS = 5000;
const following = document.getElementById("following");

async function refresh() {
  const response = await fetch(location.href);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("live");
  if (!fresh) return false;
  const shown = document.getElementById("live");
  if (!fresh.isEqualNode(shown)) {
    const focused = shown.contains(document.activeElement) && document.activeElement.href;
    shown.replaceWith(fresh);
    [...fresh.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
  }
  return true;
}

async function follow() {
  if (following.checked && !document.hidden) {
    document.getElementById("stale").hidden = await refresh().catch(() => false);
  }
  setTimeout(follow, REFRESH_MILLISECONDS);
}

following.parentElement.hidden = false;
setTimeout(follow, REFRESH_MILLISECONDS);
