// Keys, a running total, and saving without loading a new page. The server renders everything.
"use strict";

const $ = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const ALIVE_EVERY = 60_000; // milliseconds
let busy = false;
let lastAlive = Date.now();
let reloading;

// Show the page that a request leads to. If there is none, say why and leave what was typed.
async function visit(address, options = {}, quietly = false) {
  if (busy) return;
  busy = true;
  try {
    const response = await fetch(address, options);
    const text = await response.text();
    const parsed = response.ok && new DOMParser().parseFromString(text, "text/html");
    if (parsed && $("#page", parsed)) show(parsed, response.url, quietly);
    else if (response.status < 500 && !response.ok) refuse(text);
    else refuse("The server did not confirm this. What you entered is still here: try again.");
  } catch {
    refuse("The server cannot be reached. What you entered is still here: try again.");
  } finally {
    busy = false;
  }
}

function refuse(text) {
  ($("dialog[open] .refusal") ?? $("#refusal")).textContent = text;
  $("#said").textContent = "";
}

function show(parsed, address, quietly) {
  const old = $("#page");
  const page = $("#page", parsed);
  const keep = page.dataset.keep.split(" ");
  const focused = all("a, button, input, summary").indexOf(document.activeElement);
  old.replaceWith(page);
  document.title = parsed.title;
  history.replaceState(null, "", address);
  for (const fold of all("details[id]", old)) {
    const same = document.getElementById(fold.id);
    if (same) same.open = fold.open;
  }
  if (keep.includes("answer") && $("#answer", old) && $("#answer")) {
    // A comment that was only shown here gives way to one that someone has written since.
    const outdated = (field) => field.id === "comment" && !isEdited(field) && $("#comment").value;
    carry($("#answer", old), $("#answer"), (field) => !outdated(field));
    // These marks were made on the answer as it was then, unless the page tells of the change.
    if (!keep.includes("told")) $("#answer").as_of.value = $("#answer", old).as_of.value;
  }
  if (!quietly && !keep.includes("answer")) scrollTo(0, 0);
  ready();
  if (quietly) all("a, button, input, summary")[focused]?.focus({ preventScroll: true });
  if (keep.includes("rubric")) {
    carry($("#rubric", old), $("#rubric"), isEdited);
    $("#rubric-editor .refusal").textContent = $("#refusal").textContent;
    $("#refusal").textContent = "";
    $("#rubric-editor").showModal();
  }
}

const isBox = (field) => field.type === "checkbox";
const isEdited = (field) =>
  isBox(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
const fields = (form) => (form ? all("input:not([type=hidden]), textarea", form) : []);

function carry(from, to, wanted) {
  for (const field of fields(from).filter(wanted)) {
    const same = fields(to).find(
      (each) => each.name === field.name && (!isBox(field) || each.value === field.value),
    );
    if (same && isBox(field)) same.checked = field.checked;
    else if (same) same.value = field.value;
  }
}

function ready() {
  total();
  for (const time of all("time")) {
    const when = new Date(time.dateTime);
    time.textContent = when.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
  const first = $("[data-focus]");
  first?.focus();
  first?.select?.();
  clearInterval(reloading);
  if ("reloads" in $("#page").dataset) reloading = setInterval(reload, 1000);
}

function reload() {
  const inUse = $("dialog[open]") || fields(document).some(isEdited);
  if (!inUse) visit(location.href, { headers: { "X-Refresh": "1" } }, true);
}

// Only a preview: the server works the score out again.
function total() {
  const output = $("#total");
  if (!output) return;
  const ticked = all("#answer [name=item]:checked");
  const typed = $("#answer [name=adjustment]").value.trim().replace(",", ".").replace("−", "-");
  const sum = ticked.reduce((so, box) => so + Number(box.dataset.points), Number(typed));
  const score = Math.max(0, Math.min(sum, Number(output.dataset.most)));
  const chosen = (ticked.length || typed || $("#answer [name=none]").checked) && !isNaN(sum);
  const tidy = (number) => String(Number(number.toFixed(4)));
  $("strong", output).textContent = chosen ? tidy(score) : "–";
  const cut = chosen && tidy(sum) !== tidy(score);
  $("small", output).textContent = cut ? `Adds up to ${tidy(sum)}` : "";
}

const isUnsaved = () => fields($("#answer")).some(isEdited);
const mayLeave = () =>
  !isUnsaved() || confirm("What you entered here is not saved until you press Enter. Drop it?");

const keyed = (key) => $(`[data-key="${CSS.escape(key)}"]`);

// Keyboards differ in what the row of digits types, so what was typed is tried first.
function keyOf(event) {
  const typed = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (keyed(typed) || /^\d$/.test(typed) || !/^Digit\d$/.test(event.code)) return typed;
  return event.shiftKey ? `Shift+${event.code}` : event.code.at(-1);
}

function isTyping(event) {
  const field = event.target;
  if (!field.matches("textarea, input:not([type=checkbox])")) return false;
  if (!field.matches("#answer .number")) return true;
  // A score has no letters, so they keep their meaning there. So do the arrows, in an empty one.
  const key = keyOf(event);
  return !(/^([a-z?]|Enter|Shift\+.+)$/.test(key) || (key.startsWith("Arrow") && !field.value));
}

addEventListener("keydown", (event) => {
  if (event.isComposing || event.altKey || $("dialog[open]")) return;
  const command = event.ctrlKey || event.metaKey;
  if (event.key === "Escape") return document.activeElement.blur();
  if (command ? event.key !== "Enter" : isTyping(event)) return;
  if (event.key === "Enter" && !command && event.target.matches("a, button, summary")) return;
  if (event.key.startsWith("Arrow") && event.target.closest(".work")) return; // it scrolls
  const target = keyed(keyOf(event));
  if (!target) return;
  event.preventDefault();
  // A key that is held down, or pressed before the next answer is there, is not meant for it.
  if (busy || event.repeat) return;
  if (target.matches("textarea, input:not([type=checkbox])")) return target.focus();
  if (event.target.matches("a, button, summary")) event.target.blur(); // so that Enter saves
  target.click();
});

addEventListener("click", (event) => {
  const target = event.target.closest("a, button, summary");
  if (!target) return;
  const { opens, comment } = target.dataset;
  if (event.detail) target.blur(); // after the mouse, Enter still saves
  if (opens) {
    document.getElementById(opens).showModal();
  } else if ("closes" in target.dataset) {
    target.form.reset();
    target.closest("dialog").close();
  } else if ("all" in target.dataset) {
    for (const box of all("#answer [name=item]")) box.checked = Number(box.dataset.points) > 0;
    $("#answer [name=none]").checked = false;
    total();
  } else if (comment) {
    const parts = $("#comment").value.split("\n\n").filter((part) => part.trim());
    const others = parts.filter((part) => part.trim() !== comment);
    $("#comment").value = (others.length < parts.length ? others : [...parts, comment]).join("\n\n");
  } else if ("swaps" in target.dataset) {
    event.preventDefault();
    if (mayLeave()) visit(target.href);
  }
});

// A dialog gives the focus back to its button, where Enter would open it again.
addEventListener("close", () => $("#answer") && document.activeElement.blur(), true);

addEventListener("input", ({ target }) => {
  if (target.checked && target.closest("#answer")) {
    const others = target.name === "none" ? "#answer [name=item]" : "#answer [name=none]";
    for (const box of all(others)) box.checked = false;
  }
  $("#refusal").textContent = "";
  total();
});

addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (form.matches(".leaves") && !mayLeave()) return;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  visit(form.action, { method: "POST", body });
});

addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());

// An answer stays with its marker for as long as they show signs of life.
async function alive(event) {
  const page = $("#page");
  const due = event.type === "focus" || Date.now() - lastAlive > ALIVE_EVERY;
  if (!page.dataset.alive || !due || busy) return;
  lastAlive = Date.now();
  const body = new URLSearchParams({ token: $("[name=token]").value });
  const response = await fetch(page.dataset.alive, { method: "POST", body }).catch(() => null);
  if (response?.status === 409 && page.isConnected) refuse(await response.text());
}
for (const sign of ["keydown", "pointermove", "scroll", "focus"]) addEventListener(sign, alive);

ready();
