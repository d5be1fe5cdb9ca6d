// The Rules page: numbers beside the file's lines, a preview that follows the fields, and a warning before a draft is lost.
"use strict";

for (const numbers of document.querySelectorAll(".line-numbers")) {
  const file = numbers.nextElementSibling;
  const follow = () => { numbers.scrollTop = file.scrollTop; };
  file.addEventListener("scroll", follow);
  file.addEventListener("input", () => {
    numbers.textContent = file.value.split("\n").map((_, at) => at + 1).join("\n");
    follow();
  });
}

const form = document.querySelector(".rule-forms");
if (form) {
  const PAUSE_MILLISECONDS = 600;
  const trial = document.getElementById("trial");
  let unapplied = Boolean(form.querySelector("[data-drafted]"));
  let timer, latest = 0;

  async function preview() {
    const fields = new URLSearchParams(new FormData(form)), asked = ++latest;
    for (const name of ["once", "new_name", "new_value"]) fields.delete(name);
    trial.setAttribute("aria-busy", "true");
    const page = await fetch(form.action, { method: "POST", body: fields }).then((answer) => answer.text(), () => "");
    if (asked !== latest) return;
    const fresh = new DOMParser().parseFromString(page, "text/html").getElementById("trial");
    if (fresh) trial.replaceChildren(...fresh.childNodes);
    trial.removeAttribute("aria-busy");
  }

  form.addEventListener("input", (event) => {
    if (!event.target.name.startsWith("rule.")) return;
    unapplied = true;
    clearTimeout(timer);
    timer = setTimeout(preview, PAUSE_MILLISECONDS);
  });
  form.addEventListener("submit", () => {
    clearTimeout(timer);
    unapplied = false;
  });
  addEventListener("beforeunload", (event) => unapplied && event.preventDefault());
}
