const LAYOUT = `
<div class="ct-bar">
  <button data-do="first" title="First step">First</button>
  <button data-do="back" title="Previous step">Back</button>
  <button data-do="play" title="Play the steps">Play</button>
  <button data-do="next" title="Next step">Next</button>
  <button data-do="last" title="Last step: the result">Last</button>
  <input class="ct-scrub" type="range" min="0" aria-label="Step">
  <span class="ct-where"></span>
  <label>Point <input class="ct-name" size="6" placeholder="name"
    title="Type a name and press Enter"></label>
  <label>at <input class="ct-at" size="9" aria-label="Coordinates"
    title="Type coordinates. Enter moves the point there, and Add puts a new one there."></label>
  <button data-do="add" title="Add a point (or double-click the picture)">Add</button>
  <button data-do="remove" title="Remove this point">Remove</button>
  <button data-do="reset" title="Go back to the first data and settings">Reset</button>
</div>
<div class="ct-stage">
  <div class="ct-pictures">
    <img class="ct-picture" tabindex="0" draggable="false"
      title="Click a point for its working, or drag it. Keys: N and P choose a point, arrows move it.">
    <img class="ct-chart" alt="Chart for this step" draggable="false">
  </div>
  <div class="ct-notes">
    <div class="ct-listings">
      <label class="ct-switch"><input type="checkbox" class="ct-python"> Python</label>
      <div class="ct-listing" tabindex="0"></div>
    </div>
    <div class="ct-working" tabindex="0" aria-live="polite"></div>
    <div class="ct-result" tabindex="0" aria-label="The result"></div>
  </div>
  <div class="ct-message" role="alert"></div>
</div>`;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function render({ model, el }) {
  el.classList.add("ct-board", "tex2jax_ignore", "mathjax_ignore");
  el.innerHTML = LAYOUT;
  const part = (name) => el.querySelector(`.ct-${name}`);
  const button = (name) => el.querySelector(`[data-do=${name}]`);
  const [picture, scrub, name, at] = ["picture", "scrub", "name", "at"].map(part);

  // One request is in flight at a time, and a newer drag or scrub replaces one that is waiting.
  const waiting = [];
  let sentAt = 0;
  function ask(request) {
    if (["drag", "go"].includes(request.do) && waiting.at(-1)?.do === request.do) waiting.pop();
    waiting.push(request);
    if (Date.now() - sentAt > 3000) sendNext();
  }
  function sendNext() {
    sentAt = waiting.length ? Date.now() : 0;
    if (waiting.length) model.send(waiting.shift());
  }

  let timer = null;
  function play(on) {
    clearInterval(timer);
    timer = on ? setInterval(() => sentAt || ask({ do: "next" }), 900) : null;
    button("play").textContent = on ? "Pause" : "Play";
  }

  let shown = {};
  function show() {
    const view = model.get("view");
    const changed = (key) => view[key] !== shown[key];
    if (changed("picture")) picture.src = view.picture;
    if (changed("chart") && view.chart) part("chart").src = view.chart;
    for (const key of ["working", "result"]) {
      if (changed(key)) part(key).innerHTML = view[key];
    }
    part("listing").innerHTML = part("python").checked ? view.source : view.listing;
    for (const key of ["where", "message"]) {
      if (changed(key)) part(key).textContent = view[key];
    }
    part("chart").hidden = !view.chart;
    el.dataset.heading = view.heading;
    picture.alt = `${view.heading}. ${view.sentence}`;
    scrub.max = view.steps - 1;
    if (!waiting.length) scrub.value = view.step;
    if (changed("name")) name.value = view.name;
    if (changed("at") || changed("name")) at.value = view.at;
    button("add").disabled = at.disabled = !view.movable;
    if (view.step === view.steps - 1 && changed("step")) play(false);
    shown = view;
    requestAnimationFrame(() => {
      for (const [box, lit] of [["result", "ct-marked"], ["listing", "ct-lit"]]) {
        const line = part(box).querySelector(`.${lit}`);
        if (!line) continue;
        const offset = line.getBoundingClientRect().top - part(box).getBoundingClientRect().top;
        if (offset < 0 || offset > part(box).clientHeight - 18) part(box).scrollTop += offset - 40;
      }
    });
  }

  for (const each of el.querySelectorAll("[data-do]")) {
    each.onclick = () => {
      const starts = each.dataset.do === "play" && !timer;
      play(starts);
      if (starts) ask({ do: shown.step === shown.steps - 1 ? "first" : "next" });
      else if (each.dataset.do !== "play") {
        ask({ do: each.dataset.do, text: at.value, name: name.value });
      }
    };
  }
  part("python").onchange = show;
  scrub.oninput = () => ask({ do: "go", step: +scrub.value });
  name.onkeydown = (event) => event.key === "Enter" && ask({ do: "select", text: name.value });
  at.onkeydown = (event) => event.key === "Enter" && ask({ do: "move", text: at.value });
  part("result").onclick = (event) => {
    const row = event.target.closest("tr");
    if (row?.rowIndex) ask({ do: "select", text: row.cells[0].textContent });
  };

  function pointer(action, event) {
    const box = picture.getBoundingClientRect();
    const [x, y] = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
    ask({ do: action, x, y });
  }
  let pressed = null;
  picture.onpointerdown = (event) => {
    if (event.button) return;
    play(false);
    pressed = { x: event.clientX, y: event.clientY, dragging: false };
    picture.setPointerCapture(event.pointerId);
    pointer("press", event);
  };
  picture.onpointermove = (event) => {
    if (!pressed) return;
    pressed.dragging ||= Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) > 4;
    if (pressed.dragging) pointer("drag", event);
  };
  picture.onpointerup = picture.onpointercancel = () => (pressed = null);
  picture.ondblclick = (event) => pointer("drop", event);
  picture.onkeydown = (event) => {
    const by = { n: 1, p: -1 }[event.key.toLowerCase()];
    if (event.ctrlKey || event.metaKey || !(by || event.key in ARROWS)) return;
    event.preventDefault();
    ask(by ? { do: "cycle", by } : { do: "nudge", by: ARROWS[event.key] });
  };

  // Otherwise JupyterLab takes the arrows, Enter and letters for its own shortcuts.
  el.dataset.lmSuppressShortcuts = "true";
  el.addEventListener("keydown", (event) => event.stopPropagation());
  requestAnimationFrame(() => {
    el.closest(".ct-explorer")?.setAttribute("data-lm-suppress-shortcuts", "true");
  });

  model.on("change:view", show);
  model.on("msg:custom", sendNext);
  show();
  if (devicePixelRatio > 1) ask({ do: "sharpen", scale: Math.min(devicePixelRatio, 2) });
  return () => play(false);
}

export default { render };
