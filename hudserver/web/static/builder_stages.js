// Shows one stage of the builder at a time. The address says which, so links, Back and reloading all work.
"use strict";

function stage(form) {
  const stages = [...form.querySelectorAll(".stage")];
  const action = form.getAttribute("action");
  const holding = (part) => part?.closest(".stage");
  const named = () => document.getElementById(location.hash.slice(1));

  function show(current) {
    for (const each of stages) each.hidden = each !== current;
    for (const link of form.querySelectorAll(".stages a")) link.ariaCurrent = link.hash === `#${current.id}` ? "step" : null;
    // The page that answers a button opens at the same stage.
    form.setAttribute("action", `${action}#${current.id}`);
  }

  window.addEventListener("hashchange", () => {
    const current = holding(named()) ?? stages[0];
    show(current);
    current.focus({ preventScroll: true });
    (named()?.matches(".step") ? named() : form).scrollIntoView();
  });
  // The browser can only point at a wrong field that is on screen.
  form.addEventListener("invalid", () => {
    const first = form.querySelector("input:invalid, select:invalid, textarea:invalid");
    first.closest("details")?.setAttribute("open", "");
    history.replaceState(null, "", `#${holding(first).id}`);
    show(holding(first));
  }, true);
  form.classList.add("staged");
  show(holding(document.activeElement) ?? holding(form.querySelector("[aria-invalid]")) ?? holding(named()) ?? stages[0]);
}

document.querySelectorAll("form.builder").forEach(stage);
