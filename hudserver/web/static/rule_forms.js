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

const draft = document.querySelector(".holds-draft");
if (draft) {
  // What is typed before this script arrives counts too, so the fields are compared, not listened to.
  const isChanged = (field) => field.options
    ? field.selectedIndex !== Math.max(0, [...field.options].findIndex((each) => each.defaultSelected))
    : field.value !== field.defaultValue;
  let sending = false;
  draft.addEventListener("submit", () => { sending = true; });
  addEventListener("pageshow", () => { sending = false; });
  addEventListener("beforeunload", (event) => {
    const fields = [...draft.querySelectorAll("[name^='rule.'], [name^='new_'], [name='source']")];
    if (!sending && (draft.querySelector("[data-drafted]") || fields.some(isChanged))) event.preventDefault();
  });
}

const form = document.querySelector(".rule-forms");
if (form) {
  const PAUSE_MILLISECONDS = 600;
  const trial = document.getElementById("trial");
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
    clearTimeout(timer);
    timer = setTimeout(preview, PAUSE_MILLISECONDS);
  });
  form.addEventListener("submit", () => clearTimeout(timer));
}
