
// Answers the notebook's own answer box as the kernel would, from the data of tasks.py.

const REPLY_SIGNS = { right: "✓", wrong: "✗" };

function tag(name, text, className = "") {
  return text ? Object.assign(document.createElement(name), { textContent: text, className }).outerHTML : "";
}

const showTop = (holder) => holder.getBoundingClientRect().top < 0 && holder.scrollIntoView();
const buttons = (...actions) => actions.map((action) => [action, say(`answer-box.${action}`)]);

// `actions` has a function for each button and for "edit". Each is given the form's answer.
function answerBox(holder, actions) {
  const state = { view: { turn: 0 }, _entry: { answer: {}, text: "" } };
  const listeners = {};
  const send = ({ action, entry }) => actions[action]((state._entry = entry).answer);
  AnswerBox.render({ el: holder, model: { get: (name) => state[name], on: (event, listener) => (listeners[event] = listener), send } });
  const words = { ...PAGE.formWords, clear: say("answer-box.clear"), undo: say("answer-box.undo"), paste: "" };
  const warning = element("p", holder, "note");
  function show(changes) {
    state.view = { ...state.view, ...changes };
    listeners["change:view"]();
    warning.textContent = unsaved.size ? say("site.page.not-kept") : "";
  }
  function ask(view, answer = {}) {
    [state.view, state._entry] = [{ turn: state.view.turn + 1, words }, { answer, text: "" }];
    show(view);
  }
  return { show, ask };
}

function headline({ outcome, text, step, isOnlyStep, isSpare }, answer) {
  if (!Object.keys(answer).length) return say("homework.unreadable.empty");
  if (outcome === "unreadable") return say("homework.unreadable.number", { text });
  if (outcome === "right") return say("homework.where.right");
  if (outcome === "unknown") return say("site.page.unknown", { step: step + 1 });
  if (isSpare) return say("site.page.too-many");
  return say(isOnlyStep ? `homework.where.only.${outcome}` : `homework.where.${outcome}`, { step: step + 1 });
}

function replyHtml(outcome, first, ...more) {
  const sign = REPLY_SIGNS[outcome] ?? "?";
  return `<div class="reply reply-${outcome}">${tag("p", `${sign} ${first}`)}${more.join("")}</div>`;
}

function exerciseReply(found, answer) {
  const { outcome, message, blank, remark, isOnlyStep, tally } = found;
  if (outcome === "right") return replyHtml(outcome, headline(found, answer), tag("p", remark));
  if (outcome === "coarse") return replyHtml(outcome, message);
  const worked = outcome === "wrong" && !isOnlyStep && blank?.worked; // a lone step is the solution
  const fold = worked ? `<details>${tag("summary", say("homework.level.worked"))}${tag("pre", worked)}</details>` : "";
  const isTallied = tally.fields > 1 && tally.right < tally.fields && (outcome === "wrong" || tally.right > 0) && outcome !== "unknown";
  return replyHtml(outcome, headline(found, answer), tag("p", message), tag("p", isTallied && say("site.page.fields", tally)), fold);
}

// Which task is in sight, kept for the next visit. A lesson's own task comes first and fresh ones
// follow; those of a pool are all alike. `show` is called whenever the student turns to another.
function taskTurner(holder, { kind, tasks }, show) {
  const place = `${tasks[0].id}-place`;
  const first = kind === "pool" ? 0 : 1; // of those that "New numbers" goes through
  let { at = 0, fresh = 0 } = savedWork(place);
  if (at >= tasks.length) at = 0;
  function turnTo(which) {
    at = which;
    saveWork(place, { at, fresh });
    show();
    showTop(holder);
  }
  return {
    task: () => tasks[at],
    offered: () => (tasks.length === 1 ? [] : at && first ? ["fresh", "back"] : ["fresh"]),
    actions: { fresh: () => turnTo((fresh = fresh + 1 < tasks.length ? fresh + 1 : first)), back: () => turnTo(0) },
  };
}

function showTasks(holder, { kind, tasks }) {
  const { task, offered, actions } = taskTurner(holder, { kind, tasks }, set);
  const number = [...document.querySelectorAll(".part-exercise")].indexOf(holder) + 1;

  function check(answer) {
    const found = lookUp(task().form, task().key, answer);
    saveWork(task().id, { answer, checked: true });
    if (found.outcome === "right") addTicks({ [task().id]: now() });
    box.show({ reply: exerciseReply(found, answer), marks: Object.keys(answer).length ? found.marks : {} });
    label();
  }
  function edit(answer) {
    saveWork(task().id, { answer });
    if (!Object.keys(answer).length) box.show({ reply: "", marks: {} });
  }
  function label() {
    const name = kind === "pool" ? say("site.page.task", { number: tasks.indexOf(task()) + 1, tasks: tasks.length }) : say("site.page.exercise", { number });
    caption.textContent = [name, isSolved(task().id) && `✓ ${say("site.page.is-solved")}`].filter(Boolean).join(" · ");
  }
  function set() {
    const { question, form, extras } = task();
    const { answer, checked } = savedWork(task().id);
    box.ask({ question, form, extras, buttons: buttons("check", ...offered()), clears: true }, answer);
    checked ? check(answer) : label();
  }
  const caption = element("p", holder, "task-caption");
  const box = answerBox(holder, { check, edit, ...actions });
  set();
}

function showPractice(holder, part) {
  holder.classList.add("stepper-practice");
  const { task, offered, actions } = taskTurner(holder, part, set);
  const stage = element("div", holder, "stepper-reel");
  let questions, index, firstTries, endAt;

  function set() {
    const saved = savedWork(task().id);
    [questions, firstTries] = [task().questions, saved.firstTries ?? {}];
    stage.replaceChildren();
    endAt = showReel(stage, task().reel);
    goTo(saved.index ?? 0, "", saved.answer);
  }
  function score() {
    const tries = Object.values(firstTries);
    const counts = { right: tries.filter(Boolean).length, count: tries.length };
    return tries.length ? tag("p", say("homework.practice.score", counts), "note") : "";
  }
  function goTo(frame, reply = "", answer = {}) {
    index = Math.min(frame, questions.length);
    const [question, isOver] = [questions[index], index === questions.length];
    const prompt = question?.prompt ?? say(`homework.practice.${isOver ? "end" : "read"}`);
    const own = question ? ["check", "reveal"] : [isOver ? "again" : "next"];
    if (isOver) addTicks({ [task().id]: now() });
    endAt(index);
    box.ask({ question: tag("p", prompt, "prompt"), form: question?.form, buttons: buttons(...own, ...offered()), reply, extras: score() }, answer);
  }
  function moveTo(frame, reply) {
    goTo(frame, reply);
    save({});
    showTop(holder);
  }
  const save = (answer) => saveWork(task().id, { index, firstTries, answer });
  function check(answer) {
    const found = lookUp(questions[index].form, questions[index].key, answer);
    const { outcome, message, whole } = found;
    if (["right", "wrong"].includes(outcome)) firstTries[index] ??= outcome === "right";
    if (outcome === "right") return moveTo(index + 1, replyHtml(outcome, message));
    save(answer);
    const lines = whole || outcome === "coarse" ? [message] : [headline(found, answer), tag("p", message)];
    box.show({ reply: replyHtml(outcome, ...lines), extras: score() });
  }
  function reveal() {
    if (questions[index]) firstTries[index] ??= false;
    moveTo(index + 1, tag("p", questions[index]?.shown));
  }
  const again = () => ((firstTries = {}), moveTo(0));
  const box = answerBox(element("div", holder), { check, reveal, again, next: reveal, edit: save, ...actions });
  set();
}

function showPlayer(holder, { reel }) {
  showReel(element("div", holder, "stepper-reel"), reel);
}

// Safari lets the text jump when a part above it grows. Other browsers make up for that themselves.
const heights = new Map();
const steadying = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    const { height, bottom } = target.getBoundingClientRect();
    const grown = height - (heights.get(target) ?? height);
    if (bottom - grown <= 0) scrollBy(0, Math.round(grown));
    heights.set(target, height);
  }
});
if (!CSS.supports("overflow-anchor: auto")) document.querySelectorAll(".part").forEach((part) => steadying.observe(part));

// Each part's data arrive in a script of their own. They are unpacked when the reader comes near.
function arrive(number, data) {
  const holder = document.getElementById(`part-${number}`);
  let isShown = false;
  async function show() {
    if (isShown) return;
    isShown = true;
    const part = await unpacked(data);
    ({ player: showPlayer, practice: showPractice, exercise: showTasks, pool: showTasks })[part.kind](holder, part);
    holder.classList.add("part-ready");
  }
  new IntersectionObserver((seen) => seen.some((own) => own.isIntersecting) && show(), { rootMargin: "200% 0px" }).observe(holder);
  // Then the rest, so that a search, the Tab key or a printer finds them too.
  addEventListener("load", () => holder.closest("details") || setTimeout(show, 500 + 150 * number));
}
