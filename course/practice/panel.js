// The panel's HTML comes from the kernel, which has escaped whatever the student typed.
const FRAME = `
  <label class="kinds">Deal me <select><option value="">a mix, with what I missed</option></select></label>
  <form>
    <div data-part="problem"></div>
    <div class="buttons">
      <button value="check" type="button" class="main">Check</button>
      <button value="hint" type="button">Hint</button>
      <button value="worked" type="button">Worked answer</button>
      <button value="next" type="button">Next problem</button>
    </div>
  </form>
  <div data-part="reply" role="status"></div>
  <div data-part="help" aria-live="polite"></div>
  <div data-part="warning"></div>
  <details><summary data-part="tally"></summary><div data-part="progress"></div></details>`;

function render({ model, el }) {
  el.classList.add("regcourse-practice", "tex2jax_ignore", "mathjax_ignore");
  el.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes Enter and the arrows for itself
  el.innerHTML = FRAME;
  const [form, kinds, check, next] = ["form", "select", "[value=check]", "[value=next]"].map(
    (selector) => el.querySelector(selector),
  );
  const boxes = () => [...form.querySelectorAll("input[type=text]")];
  let shown = {};
  let pressed = "";

  function press(action) {
    const typed = boxes().length ? boxes().map((box) => box.value) : [form.elements.option.value];
    pressed = action;
    model.send({ action, typed, kind: kinds.value, turn: shown.turn });
  }

  function update() {
    const view = model.get("view");
    const dealt = view.turn !== shown.turn;
    for (const part of el.querySelectorAll("[data-part]")) {
      const name = part.dataset.part;
      if (dealt || view[name] !== shown[name]) part.innerHTML = view[name];
    }
    shown = view;
    if (pressed === "check") boxes().forEach((box, place) => (box.className = view.boxes[place]));
    const solved = view.state === "right";
    check.classList.toggle("main", !solved);
    next.classList.toggle("main", solved);
    if (dealt && pressed === "next") form.querySelector("input").focus();
    if (solved && pressed === "check") next.focus();
    // What a press brings must not land below the edge of the window.
    const brought = { check: "[data-part=reply]", next: "h4" }[pressed] ?? "[data-part=help]";
    if (pressed) el.querySelector(brought).scrollIntoView({ block: "nearest" });
    pressed = "";
  }

  for (const kind of model.get("view").kinds) kinds.add(new Option(kind));
  form.addEventListener("submit", (event) => event.preventDefault());
  kinds.addEventListener("change", () => press("next"));
  form.addEventListener("input", ({ target }) => {
    target.className = "";
    if (target.type === "text") target.style.minWidth = `min(${target.value.length + 2}ch, 90%)`;
  });
  // JupyterLab cancels what Enter would do by itself, on a button as in a box.
  el.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (event.target.matches("button, summary")) event.target.click();
    if (!event.target.matches("input")) return;
    const empty = boxes().find((box) => !box.value.trim() && box !== event.target);
    if (empty) empty.focus();
    else press("check");
  });
  for (const button of form.querySelectorAll("button")) {
    button.addEventListener("click", () => press(button.value));
  }
  model.on("change:view", update);
  update();
  return () => model.off("change:view", update);
}

export default { render };
