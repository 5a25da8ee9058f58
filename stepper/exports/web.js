
// Runs after player.js, and answers it as the kernel would, from frames kept in the page.

const SWIPE = 50;

function unpacked(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

// Returns a function that ends the film on a given frame, and shows that one.
function showReel(holder, { pool, frames, ...reel }) {
  const isDeck = document.body.classList.contains("stepper-deck");
  const picture = (at, narrow) => ({
    ...frames[at].remarks,
    svg: frames[at][narrow ? "narrow" : "wide"].map((id) => pool[id]).join(""),
  });
  const linked = () => frames.findIndex((frame) => `#${frame.link}` === location.hash);
  const state = { index: isDeck && linked() >= 0 ? linked() : reel.index };
  const listeners = {};
  const model = {
    get: (name) => state[name],
    set: (name, value) => (state[name] = value),
    on: (event, listener) => (listeners[event] = listener),
    save_changes: () => isDeck && history.replaceState(null, "", `#${frames[state.index].link}`),
    send: ({ take, want, narrow }) =>
      want && setTimeout(() => listeners["msg:custom"]({ take, narrow, frames: want.map((at) => [at, picture(at, narrow)]) })),
  };
  state._reel = { ...reel, length: frames.length, index: state.index, frame: picture(state.index) };
  holder.style.setProperty("--aspect", 1280 / reel.height);
  render({ model, el: holder });

  const root = holder.querySelector(".stepper-player");
  const screen = holder.querySelector(".stepper-screen");
  const press = (key) => root.dispatchEvent(new KeyboardEvent("keydown", { key }));
  const explain = explainer(root, screen, pool, () => frames[root.dataset.frame] ?? {});

  let start;
  screen.addEventListener("pointerdown", (event) => (start = event));
  screen.addEventListener("pointermove", (event) => event.pointerType === "mouse" && explain(event));
  screen.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && explain());
  screen.addEventListener("pointerup", (event) => {
    const [across, down] = [event.clientX - start?.clientX, event.clientY - start?.clientY];
    const swipes = event.pointerType !== "mouse" && Math.abs(across) > Math.max(SWIPE, Math.abs(down));
    if (swipes && !reel.ladder) press(across < 0 ? "PageDown" : "PageUp");
    else explain(event);
  });
  function endAt(index) {
    state.index = index;
    state._reel = { ...state._reel, length: index + 1, index, frame: picture(index) };
    listeners["change:_reel"]();
  }
  if (!isDeck) return endAt;

  addEventListener("hashchange", () => {
    if (linked() < 0) return;
    state.index = linked();
    listeners["change:index"]();
  });
  const blanked = (on) => screen.classList.toggle("stepper-blanked", on);
  addEventListener("pointerdown", () => blanked(false));
  // Keys work wherever the focus is. A clicker's buttons send space, F5 and "." as well.
  addEventListener("keydown", (event) => {
    if (!event.isTrusted || event.ctrlKey || event.metaKey || event.altKey) return;
    const onButton = event.target.tagName === "BUTTON";
    if (["f", "F", "F5"].includes(event.key)) root.querySelector("button:last-child").click();
    else if (["b", "B", "."].includes(event.key)) blanked();
    else if (event.key !== "Shift" && screen.matches(".stepper-blanked")) blanked(false);
    else if (event.key === " " && !onButton) press(event.shiftKey ? "PageUp" : "PageDown");
    else return void (root.contains(event.target) || press(event.key));
    event.preventDefault();
    event.stopPropagation();
  }, true);
  root.focus({ preventScroll: true });
}

// Returns a function that shows the origin of the cell under an event, or hides it.
function explainer(root, screen, pool, frame) {
  const ring = element("div", root, "stepper-ring");
  const tip = element("div", root, "stepper-tip stepper-working");
  tip.setAttribute("role", "tooltip");

  function cellUnder({ clientX: x, clientY: y }) {
    const { cells = [], tips } = frame();
    for (const svg of screen.querySelectorAll("svg")) {
      const [outer, panel] = [svg.getBoundingClientRect(), svg.parentElement.dataset.panel];
      if (y < outer.top || y > outer.bottom) continue;
      const { a: scale, e, f } = svg.getScreenCTM();
      for (const [at, [name, left, top, width, height]] of cells.entries()) {
        if (panel && panel !== name) continue;
        const box = new DOMRect(e + left * scale, f + top * scale, width * scale, height * scale);
        if (x >= box.left && x <= box.right && y >= box.top && y <= box.bottom) return { box, id: tips[at], scale };
      }
    }
  }

  function explain(event) {
    const cell = event && cellUnder(event);
    ring.hidden = tip.hidden = !cell;
    if (!cell) return;
    const { box, id, scale } = cell;
    const room = root.getBoundingClientRect();
    const [x, y] = [box.x - room.x, box.y - room.y];
    ring.style.cssText = `left:${x}px;top:${y}px;width:${box.width}px;height:${box.height}px`;
    tip.innerHTML = pool[id];
    tip.style.cssText = `left:0;top:0;font-size:${Math.max(15, 24 * scale)}px`;
    const below = y + box.height + 8;
    const fits = below + tip.offsetHeight <= Math.min(room.height, innerHeight - room.y);
    tip.style.left = `${Math.max(4, Math.min(x, room.width - tip.offsetWidth - 8))}px`;
    tip.style.top = `${fits ? below : Math.max(4, y - 8 - tip.offsetHeight)}px`;
  }

  new MutationObserver(() => explain()).observe(root, { attributeFilter: ["data-frame"] });
  screen.addEventListener("scroll", () => explain(), true);
  explain();
  return explain;
}

for (const data of document.querySelectorAll(".stepper-reel > script")) {
  unpacked(data.textContent).then((reel) => showReel(data.parentElement, reel));
}
