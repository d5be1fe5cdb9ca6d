// The HUD's side of docs/developers/protocol.md, for several sample avatars at once. It knows no rules and no menus.
const MOST_LINES = 300;
const MOST_WAITING = 40;

const byId = (id) => document.getElementById(id);
const viewer = byId("viewer");
const cast = document.querySelector("form.cast");
const huds = [...cast.elements.avatar].map((radio) => ({
  radio, key: radio.value, name: radio.dataset.name, hover: [], titler: [], buttons: [], prompt: [], dialog: null,
}));
const chat = [];
const waiting = [];
let worn = huds.find((hud) => hud.radio.checked);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const cssColour = (vector) => `rgb(${vector.slice(1, -1).split(",").map((part) => part * 255).join(" ")})`;

const VERBS = {
  say: (hud, [text], { prop }) => hear(hud, "say", text, prop && `${prop.name}: `),
  whisper: (hud, [text]) => hear(hud, "say", text, `${hud.name}'s HUD whispers: `),
  shout: (hud, [text]) => hear(hud, "say", text, `${hud.name}'s HUD shouts: `),
  speak: (hud, [name, text]) => speak(hud, name, text),
  tell: (hud, [text]) => hear(hud, "tell", text),
  refused: (hud, [text]) => hear(hud, "refused", text),
  status: (hud, lines) => (hud.hover = lines),
  titler: (hud, parts) => (hud.titler = parts),
  buttons: (hud, parts) => (hud.buttons = parts),
  prompt: (hud, lines) => (hud.prompt = lines),
  dialog: (hud, [token, ...labels]) => open(hud, { token, labels }),
  textbox: (hud, [token]) => open(hud, { token, textbox: true }),
  url: (hud, [url]) => open(hud, { url }),
  more: (hud, [command]) => send(hud, command),
  nudge: (hud, keys) => {
    huds.filter((each) => keys.includes(each.key) || (keys.includes("near") && each !== hud)).forEach(sync);
  },
  heartbeat: (hud, [seconds]) => {
    clearTimeout(hud.heartbeat);
    hud.heartbeat = setTimeout(() => sync(hud), seconds * 1000);
  },
  retry: async (hud, [seconds], request) => {
    hear(hud, "tell", `That was a lot of clicks. Trying again in ${seconds} s.`);
    await new Promise((resume) => setTimeout(resume, seconds * 1000));
    waiting.splice(1, 0, request);
  },
};

function sync(hud) {
  if (!waiting.slice(1).some((each) => each.hud === hud && each.cmd === "sync")) send(hud, "sync");
}

function send(hud, cmd, via = "", prop = undefined) {
  if (waiting.length >= MOST_WAITING) return hear(hud, "refused", "Too many clicks are waiting, so that one was dropped.");
  if (waiting.push({ hud, cmd, via, prop }) === 1) work();
}

async function work() {
  viewer.setAttribute("aria-busy", true);
  while (waiting.length) {
    const latest = byId("log").lastChild;
    await exchange(waiting[0]);
    const { cmd } = waiting.shift();
    drawHud();
    if (cmd !== "sync" && byId("log").lastChild !== latest) bringResultOnScreen();
  }
  viewer.setAttribute("aria-busy", false);
}

async function exchange(request) {
  const { hud, cmd, via, prop } = request;
  const body = new URLSearchParams({ csrf: cast.elements.csrf.value, avatar: hud.key, cmd, via, prop: prop?.id ?? "" });
  const reply = await fetch(viewer.dataset.send, { method: "POST", body }).then((got) => got.text()).catch(() => "");
  const lines = reply.split("\n").map((line) => line.split("\t"));
  if (lines.pop()[0] !== "end") {
    return hear(hud, "refused", "The demo did not answer. Check that it is running, and reload this page.");
  }
  for (const [verb, ...parts] of lines) await VERBS[verb]?.(hud, parts, request);
}

function open(hud, dialog) {
  hud.dialog = { ...dialog, prompt: hud.prompt.join("\n") };
}

function close(answer) {
  const { token } = worn.dialog;
  worn.dialog = null;
  if (answer !== undefined) send(worn, `pick ${token} ${answer}`);
  drawHud();
}

function speak(hud, name, text) {
  const [, way, emote, words] = text.match(/^(?:\/([wsno]) )?(\/me(?=[ ']))?(.*)$/s);
  const who = way === "n" ? "" : emote ? name : `${name}${{ w: " whispers", s: " shouts" }[way] ?? ""}: `;
  hear(hud, "say", way === "o" ? `(( ${words} ))` : words, who);
}

function hear(hud, kind, text, speaker) {
  const who = speaker ?? { say: `${hud.name}'s HUD: `, typed: `${hud.name} types: ` }[kind] ?? `Only to ${hud.name}: `;
  addLine({ kind, who, text, onlyFor: kind === "say" ? null : hud.key });
}

function addLine(entry) {
  const { kind, who, text } = entry;
  const [, words, receipt] = text.match(/^(.*?)(?:#([0-9A-Z]{8}))?$/s);
  const line = element("p", { className: kind }, element("b", {}, who), element("bdi", {}, words));
  // Only a public result has a page.
  if (receipt) line.append(kind === "say" ? element("a", { href: `r/${receipt}`, target: "_blank" }, `#${receipt}`) : `#${receipt}`);
  chat.push({ line, entry });
  if (chat.length > MOST_LINES) chat.shift().line.remove();
  if (isHeard(entry)) byId("log").append(line);
  showLatest();
}

const isHeard = ({ onlyFor }) => !onlyFor || onlyFor === worn.key;

// On a phone the chat is below the HUD, and out of sight of the button that was pressed.
function bringResultOnScreen() {
  requestAnimationFrame(() => byId("log").lastChild?.scrollIntoView({ block: "nearest" }));
}

// The tab remembers the table, for someone who browses the pages and comes back.
function remember() {
  const table = { worn: worn.key, chat: chat.map(({ entry }) => entry), dialogs: huds.map((hud) => hud.dialog) };
  try {
    sessionStorage.setItem(location.pathname, JSON.stringify(table));
  } catch {
    // Storage is switched off or full, so the next visit starts afresh.
  }
}

function recall() {
  let table = null;
  try {
    table = JSON.parse(sessionStorage.getItem(location.pathname));
  } catch {
    // Storage is switched off.
  }
  if (!table) return;
  table.chat.forEach(addLine);
  huds.forEach((hud, at) => (hud.dialog = table.dialogs[at] ?? null));
  // An avatar that was ticked while this script was on its way is the newer choice.
  wear((worn.radio.defaultChecked && huds.find((hud) => hud.key === table.worn)) || worn);
}

function showLatest() {
  requestAnimationFrame(() => (byId("log").scrollTop = byId("log").scrollHeight));
}

function wear(hud) {
  worn = hud;
  hud.radio.checked = true;
  byId("log").replaceChildren(...chat.filter(({ entry }) => isHeard(entry)).map(({ line }) => line));
  showLatest();
  drawHud();
}

const drawn = { buttons: null, dialog: null };

function drawHud() {
  for (const hud of huds) hud.radio.parentNode.querySelector(".asked").hidden = hud === worn || !hud.dialog;
  byId("hover").textContent = worn.hover.join("\n") || "Connecting…";
  const [colour, ...title] = worn.titler;
  Object.assign(byId("titler"), { textContent: title.join("\n"), hidden: !title.length });
  if (colour) byId("titler").style.color = cssColour(colour);
  // Drawing again what has not changed would take the keyboard's focus away.
  if (drawn.buttons !== worn.buttons.join("\t")) drawButtons(worn.buttons);
  if (drawn.dialog !== worn.dialog) drawDialog(worn.dialog);
}

function drawButtons(parts) {
  drawn.buttons = parts.join("\t");
  byId("buttons").replaceChildren();
  for (let at = 0; at + 2 < parts.length; at += 3) {
    const button = element("button", { onclick: () => send(worn, parts[at + 2]) }, parts[at]);
    button.style.setProperty("--colour", cssColour(parts[at + 1]));
    byId("buttons").append(button);
  }
}

function drawDialog(dialog) {
  drawn.dialog = dialog;
  if (!dialog && byId("dialog").contains(document.activeElement)) byId("root").focus({ preventScroll: true });
  byId("dialog").hidden = !dialog;
  if (!dialog) return;
  const choices = (dialog.labels ?? []).map((label) => element("button", { onclick: () => close(label) }, label));
  // As in a viewer, a short row goes on top.
  if (choices.length % 3) choices[choices.length % 3]?.style.setProperty("grid-column", "1");
  if (dialog.url) choices.push(element("a", { className: "button", href: new URL(dialog.url).pathname }, "Go to page"));
  byId("prompt").textContent = dialog.prompt;
  byId("choices").replaceChildren(...choices);
  byId("textbox").hidden = !dialog.textbox;
  byId("textbox").reset();
  showLatest();
  // Arrow keys move along the avatars, so the focus must stay there.
  if (document.activeElement.type !== "radio") (dialog.textbox ? byId("textbox").elements[0] : byId("dialog")).focus();
}

byId("root").onclick = () => send(worn, "menu");
byId("ignore").onclick = () => close();
byId("dialog").onkeydown = (event) => void (event.key === "Escape" && close());
byId("textbox").onsubmit = (event) => {
  event.preventDefault();
  close(event.target.elements[0].value);
};
byId("typing").onsubmit = (event) => {
  event.preventDefault();
  const typed = byId("typed").value.trim();
  event.target.reset();
  if (!typed) return;
  hear(worn, "typed", typed);
  send(worn, typed, "chat");
};
for (const hud of huds) hud.radio.onchange = () => wear(hud);
for (const hint of document.querySelectorAll("[data-steps]")) {
  hint.onclick = () => {
    for (const [name, command] of JSON.parse(hint.dataset.steps)) {
      wear(huds.find((hud) => hud.name === name));
      send(worn, command);
    }
  };
}
for (const button of document.querySelectorAll("[data-prop]")) {
  button.onclick = () => send(worn, "", "", { id: button.dataset.prop, name: button.dataset.name });
}
// They are served disabled, so that no click or line is lost while this script is on its way.
for (const button of document.querySelectorAll("main button:disabled")) button.disabled = false;
window.addEventListener("pagehide", remember);
// A browser can tick a radio button by itself as it comes back to a page, and raises no event when it does.
window.addEventListener("pageshow", () => wear(worn));
recall();
[worn, ...huds].forEach(sync);
