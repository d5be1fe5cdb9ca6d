// Presses "Connect my HUD" for the GM, and again every minute while they are looking at the desk.
"use strict";

const CONNECT_MILLISECONDS = 60000;
const connect = document.getElementById("connect");

async function stayConnected() {
  if (document.hidden) return;
  const body = new URLSearchParams(new FormData(connect.querySelector("form")));
  // With its id, the form would act only the first time.
  body.delete("once");
  const sent = fetch(location.href, { method: "POST", body, redirect: "manual" });
  connect.hidden = await sent.then((response) => response.type === "opaqueredirect", () => false);
}

if (connect) {
  connect.hidden = true;
  stayConnected();
  setInterval(stayConnected, CONNECT_MILLISECONDS);
  document.addEventListener("visibilitychange", stayConnected);
}
