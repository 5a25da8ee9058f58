// The player's front end. It keeps the frames near the current one and asks the kernel for the rest.
// `_reel.ladder` makes a box draggable: the frame shown is the number of stops that the pointer has passed.

const ICONS = {
  first: "M5 5h2v14H5zM19 5v14L8 12z",
  back: "M15.5 4.5 8 12l7.5 7.5 1.6-1.6-5.9-5.9 5.9-5.9z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  next: "M8.5 4.5 16 12l-7.5 7.5-1.6-1.6 5.9-5.9-5.9-5.9z",
  last: "M17 5h2v14h-2zM5 5v14l11-7z",
  pseudocode: "M4 5h12v2H4zM9 9h11v2H9zM9 13h8v2H9zM4 17h10v2H4z",
  "full-screen": "M4 4h6v2H6v4H4zM14 4h6v6h-2V6h-4zM4 14h2v4h4v2H4zM18 14h2v6h-6v-2h4z",
};
const KEPT_CHARACTERS = 6e6;
const BATCH = 4;
const PAUSE_MS = 1500;
const MOTION = { duration: 250, easing: "ease-out" };
const FILL = / fill="([^"]*)"(?=[^<]*>)/;
const NARROW = matchMedia("(max-width: 640px)");
const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

function element(tag, parent, className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

// An SVG's opening tag, and then each of its shapes.
const piecesOf = (svg) => svg.replace(/<\/svg>$/, "").split(/(?=<[a-z])/);

// Most shapes outlive a step, if only in another colour. Keeping their elements spares the browser
// laying the text out again, which is most of its work.
function redraw(screen, svg) {
  const picture = screen.firstChild;
  const [opening, ...pieces] = piecesOf(svg);
  const [oldOpening, ...oldPieces] = piecesOf(picture?.markup ?? "");
  if (opening !== oldOpening) screen.innerHTML = svg;
  else replaceShapes(picture, oldPieces, pieces);
  screen.firstChild.markup = svg;
}

function replaceShapes(picture, oldPieces, pieces) {
  const shapes = [...picture.children];
  const spare = new Map(oldPieces.map((piece, at) => [piece.replace(FILL, ""), at]));
  const sources = pieces.map((piece) => {
    const outline = piece.replace(FILL, "");
    const at = spare.get(outline);
    spare.delete(outline);
    return at;
  });
  const kept = new Set(sources);
  shapes.forEach((shape, at) => kept.has(at) || shape.remove());
  const fresh = picture.cloneNode();
  fresh.innerHTML = pieces.filter((_, place) => sources[place] === undefined).join("");
  let next = picture.firstChild;
  pieces.forEach((piece, place) => {
    const at = sources[place];
    const shape = shapes[at] ?? fresh.firstChild;
    if (shapes[at] && oldPieces[at] !== piece) shape.setAttribute("fill", piece.match(FILL)?.[1] ?? "inherit");
    shape === next ? (next = next.nextSibling) : picture.insertBefore(shape, next);
  });
}

// Notes where things are. The function returned moves them from there, once the screen is redrawn.
function motionFrom(screen) {
  function gliding() {
    const named = new Map();
    for (const shape of screen.querySelectorAll("[data-glides]")) {
      named.set(shape.dataset.glides, [...(named.get(shape.dataset.glides) ?? []), shape]);
    }
    return named;
  }
  const growing = () => [...screen.querySelectorAll("[data-grows]")];
  const outline = (shape) => shape.getAttribute("d") ?? `${shape.getAttribute("x")} ${shape.getAttribute("y")}`;
  const placeOf = (shapes) => outline(shapes[0]).match(/-?[\d.]+/g).slice(0, 2);
  const [places, grown] = [gliding(), growing().map(outline)];
  return (forwards) => {
    const animations = [];
    for (const [name, shapes] of gliding()) {
      const [now, then] = [shapes, places.get(name) ?? shapes].map(placeOf);
      const [x, y] = [then[0] - now[0], then[1] - now[1]];
      if (x || y) animations.push(...shapes.map((shape) => shape.animate({ translate: [`${x}px ${y}px`, "0 0"] }, MOTION)));
    }
    for (const shape of forwards ? growing() : []) {
      if (!grown.includes(outline(shape))) animations.push(shape.animate({ strokeDasharray: ["0 1 0 0", "0.5 0 0.5 0"] }, MOTION));
    }
    return animations;
  };
}

function render({ model, el }) {
  const root = element("div", el, "stepper-player");
  const screen = element("div", root, "stepper-screen");
  const listing = element("ol", root, "stepper-listing");
  const bar = element("div", root, "stepper-bar");
  const voice = element("div", root, "stepper-voice");
  const buttons = {};
  for (const name of ["first", "back", "play", "next", "last"]) buttons[name] = element("button", bar);
  const slider = Object.assign(element("input", bar), { type: "range", min: 0 });
  const counter = element("span", bar, "stepper-counter");
  const hint = element("span", bar, "stepper-hint");
  for (const name of ["pseudocode", "full-screen"]) buttons[name] = element("button", bar);
  buttons["full-screen"].hidden = !document.fullscreenEnabled; // as on an iPhone
  root.tabIndex = 0;
  root.setAttribute("role", "group");
  root.dataset.lmSuppressShortcuts = "true";
  screen.setAttribute("aria-hidden", "true");
  voice.setAttribute("aria-live", "polite");

  let reel, frames, index, asking, timer, syncing, slow, narrow, closed;
  let stride = 0; // 1 or -1 after a step, and 0 after a seek
  let animations = [];

  function label(button, name) {
    button.innerHTML = `<svg viewBox="0 0 24 24"><path d="${ICONS[name]}"/></svg>`;
    button.title = reel.words[name];
    button.setAttribute("aria-label", reel.words[name]);
  }

  function load() {
    reel = model.get("_reel");
    narrow = NARROW.matches && !reel.fixed;
    frames = new Map(narrow ? [] : [[reel.index, reel.frame]]);
    asking = false;
    slider.max = reel.length - 1;
    counter.style.minWidth = `${2 * String(reel.length).length + 2}ch`;
    root.setAttribute("aria-label", reel.words.label);
    slider.setAttribute("aria-label", reel.words.slider);
    for (const name in buttons) label(buttons[name], name);
    screen.classList.toggle("stepper-ladder", Boolean(reel.ladder));
    screen.style.setProperty("--pan", ladder()?.axis === 0 ? "pan-y" : "pan-x");
    listing.replaceChildren();
    for (const [depth, text] of reel.pseudocode.lines) {
      Object.assign(element("li", listing), { textContent: text }).style.setProperty("--depth", depth);
    }
    buttons.pseudocode.hidden = !listing.children.length;
    list(reel.pseudocode.shown || buttons.pseudocode.ariaPressed === "true");
    pause();
    show(Math.min(model.get("index"), reel.length - 1));
  }

  function list(shown) {
    listing.hidden = !shown || buttons.pseudocode.hidden;
    buttons.pseudocode.ariaPressed = !listing.hidden;
  }

  function paint(frame) {
    clearTimeout(slow);
    for (const animation of animations) animation.cancel();
    const steps = stride && Number(root.dataset.frame) === index - stride && !REDUCED_MOTION.matches;
    const move = steps && motionFrom(screen);
    screen.classList.toggle("stepper-stacked", narrow);
    narrow ? (screen.innerHTML = frame.svg) : redraw(screen, frame.svg);
    animations = move ? move(stride > 0) : [];
    [...listing.children].forEach((line, at) => (line.ariaCurrent = at === frame.lit));
    voice.textContent = frame.text;
    slider.setAttribute("aria-valuetext", frame.text.split("\n")[0]);
    hint.textContent = reel.ladder ? reel.words.drag : screen.querySelector(".pick") ? reel.words.pick : "";
    root.dataset.frame = index;
  }

  function show(at, by = 0) {
    stride = by;
    index = slider.value = at;
    counter.textContent = `${at + 1} / ${reel.length}`;
    for (const name of ["first", "back"]) buttons[name].setAttribute("aria-disabled", at === 0);
    for (const name of ["next", "last"]) buttons[name].setAttribute("aria-disabled", at === reel.length - 1);
    if (frames.has(at)) return present();
    clearTimeout(slow);
    slow = setTimeout(() => (hint.textContent = reel.words.waiting), 600);
    ask();
  }

  // Its neighbours are fetched once it is on the screen, so that they do not hold it up.
  function present() {
    paint(frames.get(index));
    requestAnimationFrame(() => setTimeout(ask));
  }

  function go(at, by) {
    at = Math.max(0, Math.min(at, reel.length - 1));
    if (at === index) return;
    show(at, by);
    // Python hears of it once the reader pauses, so that a drag does not queue up in the kernel.
    clearTimeout(syncing);
    syncing = setTimeout(() => {
      model.set("index", index);
      model.save_changes();
    }, 80);
  }

  // One request at a time: the frame that is wanted now never waits behind a long queue.
  function ask() {
    if (asking || closed) return;
    const size = (frames.get(index) ?? reel.frame).svg.length;
    const fit = Math.floor(KEPT_CHARACTERS / size);
    const reach = reel.length <= fit ? reel.length : Math.min(fit >> 2, 4);
    const want = frames.has(index) ? [] : [index];
    const batch = frames.has(index) && reel.length <= fit ? BATCH : 1;
    for (let away = 1; away <= reach && want.length < batch; away++) {
      for (const at of [index + away, index - away]) {
        if (at >= 0 && at < reel.length && !frames.has(at) && want.length < batch) want.push(at);
      }
    }
    if (frames.size > fit) for (const at of frames.keys()) if (Math.abs(at - index) > reach) frames.delete(at);
    root.dataset.busy = asking = want.length > 0;
    if (asking) model.send({ take: reel.take, narrow, want });
  }

  function receive(message) {
    if (message.take !== reel.take || message.narrow !== narrow) return;
    if (message.frames) {
      const waiting = !frames.has(index);
      for (const [at, frame] of message.frames) frames.set(at, frame);
      asking = false;
      if (waiting && frames.has(index)) present();
      else ask();
    } else if (message.index === index && frames.has(index)) {
      paint(message.picked ?? frames.get(index));
    }
  }

  function pause() {
    if (timer) label(buttons.play, "play");
    timer = clearInterval(timer);
  }

  function play() {
    if (timer) return pause();
    go(index === reel.length - 1 ? 0 : index + 1, 1);
    label(buttons.play, "pause");
    timer = setInterval(() => {
      if (frames.has(index)) go(index + 1, 1);
      if (index === reel.length - 1) pause();
    }, PAUSE_MS);
  }

  const move = (target, by) => () => (pause(), go(target(), by));
  const actions = {
    first: move(() => 0),
    back: move(() => index - 1, -1),
    next: move(() => index + 1, 1),
    last: move(() => reel.length - 1),
    play,
    pseudocode: () => list(listing.hidden),
    unpick: () => show(index),
    "full-screen": () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen()),
  };
  const keys = {
    ArrowLeft: "back", ArrowUp: "back", PageUp: "back", Home: "first", Escape: "unpick",
    ArrowRight: "next", ArrowDown: "next", PageDown: "next", End: "last", " ": "play", p: "pseudocode",
  };
  for (const name in buttons) buttons[name].onclick = actions[name];
  // A button that kept the focus after a click would be pressed again by the space bar.
  bar.onclick = (event) => event.detail && root.focus({ preventScroll: true });
  slider.oninput = move(() => Number(slider.value));
  root.onkeydown = (event) => {
    const pressesButton = event.key === " " && event.target.tagName === "BUTTON";
    if (!keys[event.key] || pressesButton || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation(); // or JupyterLab moves to another cell
    actions[keys[event.key]]();
  };

  const ladder = () => reel.ladder?.[narrow ? "narrow" : "wide"];
  const ladderPicture = () => screen.querySelector(narrow ? '[data-panel="tree"] svg' : "svg");

  function pointOf(event, picture) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
    return [x, y];
  }

  function onLadder(event) {
    if (!reel.ladder || !ladderPicture()) return false;
    const [[x, y], [left, top, width, height]] = [pointOf(event, ladderPicture()), ladder().box];
    return x >= left && x <= left + width && y >= top && y <= top + height;
  }

  screen.onpointermove = (event) => {
    screen.style.cursor = onLadder(event) ? ["ew-resize", "ns-resize"][ladder().axis] : "";
    if (!screen.hasPointerCapture(event.pointerId) || !reel.ladder) return;
    const { axis, sign, stops } = ladder();
    const place = sign * pointOf(event, ladderPicture())[axis];
    go(stops.filter((stop) => stop < place).length);
  };
  screen.onpointerdown = (event) => {
    if (event.button) return;
    if (onLadder(event)) {
      screen.setPointerCapture(event.pointerId);
      if (event.pointerType !== "touch") screen.onpointermove(event); // a finger may be about to scroll
    } else if (event.target.matches(".pick")) {
      pause();
      model.send({ take: reel.take, narrow, index, pick: pointOf(event, event.target.ownerSVGElement) });
    } else show(index);
  };
  // A repaint removes the element under the pointer, and the notebook would take the focus.
  screen.onmousedown = (event) => event.preventDefault();
  screen.onpointerup = () => root.focus({ preventScroll: true });

  model.on("change:_reel", load);
  model.on("change:index", () => {
    const at = model.get("index");
    if (at !== index && at < reel.length) show(at);
  });
  model.on("msg:custom", receive);
  load();
  NARROW.addEventListener("change", load);
  return () => ((closed = true), pause(), clearTimeout(syncing), NARROW.removeEventListener("change", load));
}

export default { render };
