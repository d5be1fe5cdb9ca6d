// Keeps the set-up page's account of who has connected and paired up to date.
const POLL_MS = 2000;
const progress = document.getElementById("progress");

async function refresh() {
  // While the server restarts, as it does for a new address, the next try will do.
  const response = document.hidden ? null : await fetch(progress.dataset.source).catch(() => null);
  if (response?.ok) {
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").body.firstElementChild;
    if (fresh.dataset.state !== progress.firstElementChild.dataset.state) progress.replaceChildren(fresh);
  }
  if (response?.status !== 403) setTimeout(refresh, POLL_MS);
}

setTimeout(refresh, POLL_MS);
