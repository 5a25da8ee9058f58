
// mount(element, form, options) draws a form and returns a handle on it.
//
// Options: `words` (from labels() in Python), `value` (an answer to start from), `readOnly`,
// `onChange(value, text)`, and `onSubmit()` for Enter in the last field.
// The handle has `value`, `text` (the printed notation), `set(value)`, `focus()`, and
// `mark({ section: [status, …] })`, which puts a sign beside each row until the next edit.

const SIGNS = { right: "✓", follows: "✓", wrong: "✗", coarse: "≈", partial: "…", missing: "–" };
const SYMBOLS = ["−", "√", "/", "π", "(", ")"]; // which a phone's number keys lack
const BIN = "M2.5 4h11M6 4V2h4v2M4 4l.5 10h7l.5-10M6.7 7v4.5M9.3 7v4.5";
const PICTURES = { tree: treePicture, unrooted: unrootedPicture, partition: partitionPicture };

function mount(element, form, { words, value, readOnly = false, onChange, onSubmit }) {
  const root = element.appendChild(Object.assign(document.createElement("div"), { className: "stepper-form" }));
  const id = `form-${Math.random().toString(36).slice(2)}`;
  const show = (group) => groupText(group, form.objects, form.separator);
  const fields = form.sections.flatMap((section) => section.fields);
  const isLone = fields.length === 1 && form.sections[0].repeat === 1;
  root.classList.toggle("form-long", form.objects.some((name) => name.length > 5));
  let draft, marks, current, stated;
  let allWorking = false;

  function load(answer) {
    [draft, marks, current] = [draftOf(form, answer), {}, null];
    noteStated();
    draw();
  }

  // Optional working that has a value stays in sight, even while that value is being retyped.
  function noteStated() {
    stated = new Set(rowsOf(form, draft).flatMap(({ slots }) => slots.filter((slot) => !isBlank(slot.value)).map((slot) => slot.field)));
  }

  function changed() {
    marks = {};
    draw();
    const answer = answerOf(form, draft);
    onChange?.(answer, write(form, answer));
  }

  const isShown = (field) => field.asked || allWorking || stated.has(field);
  const button = (text, onclick, more) => h("button", { type: "button", onclick, ...more }, text);

  // A row of one line needs no labels where the row above has them.
  const isTerse = ({ at, slots }) => at > 0 && slots.every(({ field }) => !isShown(field) || ["objects", "number", "choice"].includes(field.kind));

  function fieldView(row, slot) {
    const { field } = slot;
    if (!isShown(field) || (readOnly && !field.asked && isBlank(slot.value))) return false;
    const body = CONTROLS[field.kind]({
      ...slot, form, words, show,
      id: `${id}-${row.section.name}-${row.at}-${field.name}`,
      row: row.values,
      earlier: draft[row.section.name][row.at - 1]?.[field.name],
      set: (value) => ((row.values[field.name] = value), changed()),
    });
    const caption = !isLone && !isTerse(row) && h("span.form-label", { "aria-hidden": "true" }, field.label);
    return body && h(`div.form-field.form-${field.kind}-field`, { role: "group", "aria-label": field.label }, caption, body);
  }

  function rowView(row) {
    const { section, at, values } = row;
    const title = section.heads?.[at] ?? filled(section.title ?? "", { n: at + 1 });
    const status = marks[section.name]?.[at];
    const isSpare = !readOnly && draft[section.name].length > (section.repeat ?? 1);
    const remove = () => (draft[section.name].splice(at, 1), changed(), root.querySelector(`[data-adds="${section.name}"]`)?.focus());
    return h(isLone || isTerse(row) ? "div.form-row.form-terse" : "div.form-row", { role: "group", "aria-label": title || null, "data-status": status, "data-section": section.name },
      title && h("b.form-title", {}, title),
      h("div.form-fields", {}, row.slots.map((slot) => fieldView(row, slot))),
      !isLone && h("span.form-sign", { role: status && "img", "aria-label": words[status] }, SIGNS[status]),
      isSpare && button(h("svg", { viewBox: "0 0 16 16" }, h("path", { d: BIN })), remove, { class: "form-remove", title: words.remove, "aria-label": words.remove }),
    );
  }

  function sectionView(section, rows) {
    if (!section.fields.some(isShown)) return false;
    const own = draft[section.name];
    function add() {
      own.push({});
      draw();
      controlsIn([...root.querySelectorAll(`[data-section="${section.name}"]`)].at(-1))[0]?.focus();
    }
    const next = filled(section.title || words.row, { n: own.length + 1 });
    const longest = Math.max(0, ...(section.heads ?? []).map((head) => head.length));
    return h("div.form-section", { style: `--head:${longest}` },
      h("div", {}, rows.filter((row) => row.section === section).map(rowView)),
      section.repeat === null && !readOnly && button(`+ ${next}`, add, { "data-adds": section.name }),
    );
  }

  function pictureView(rows) {
    const picture = PICTURES[form.draw]?.(form, rows, current);
    if (!picture) return false;
    const { width, height, shapes, lists } = picture;
    return h("figure.form-picture", { "aria-hidden": "true" },
      h("figcaption.form-label", {}, words[form.draw]),
      lists ? h("div", {}, lists) : h("svg", { viewBox: `0 0 ${width} ${height}` }, shapes),
    );
  }

  function toolsView() {
    const toggle = () => ((allWorking = !allWorking), noteStated(), draw());
    const hasNumbers = fields.some((field) => isShown(field) && ["number", "table"].includes(field.kind));
    return h("div.form-tools", {},
      fields.some((field) => !field.asked) && button(allWorking ? words.less : words.more, toggle, { "aria-expanded": String(allWorking) }),
      hasNumbers && h("span.form-tip-text", {}, words.numbers),
    );
  }

  // The keys float above the box that is being typed in, and must not take the focus from it.
  function symbolsView() {
    const box = root.querySelector(".form-number:focus");
    if (!box) return false;
    const [inner, outer] = [box, root].map((node) => node.getBoundingClientRect());
    const type = (symbol) => () => {
      box.setRangeText(symbol, box.selectionStart, box.selectionEnd, "end");
      box.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const keys = SYMBOLS.map((symbol) => button(symbol, type(symbol), { tabindex: -1 }));
    return h("div.form-symbols", { style: `top:${inner.top - outer.top}px`, onmousedown: (event) => event.preventDefault() }, keys);
  }

  function draw() {
    const rows = rowsOf(form, draft);
    patch(root, [
      h("div.form-body", {},
        h("fieldset", { disabled: readOnly }, form.sections.map((section) => sectionView(section, rows)), !readOnly && toolsView()),
        pictureView(rows),
      ),
      symbolsView(),
    ]);
  }

  // Tab stops: of each set of radio buttons, the chosen one or else the first.
  function controlsIn(parent) {
    const isStop = (node) => node.type !== "radio" || node === (parent.querySelector(`[name="${node.name}"]:checked`) ?? parent.querySelector(`[name="${node.name}"]`));
    return [...parent.querySelectorAll("input, select")].filter(isStop);
  }

  // The picture follows the row that is being edited.
  root.addEventListener("focusin", ({ target }) => {
    const node = target.closest(".form-row");
    if (node) current = draft[node.dataset.section][[...node.parentElement.children].indexOf(node)];
    draw();
  });
  root.addEventListener("focusout", () => setTimeout(draw));
  root.addEventListener("keydown", (event) => {
    const { key, target, shiftKey, ctrlKey, metaKey, altKey, isComposing } = event;
    if (key !== "Enter" || shiftKey || ctrlKey || metaKey || altKey || isComposing || !target.matches("input, select")) return;
    event.preventDefault();
    const isOwn = (node) => node === target || (target.name && node.name === target.name) || (target.type === "checkbox" && target.closest(".form-field").contains(node));
    const later = (node) => !isOwn(node) && target.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING;
    const next = controlsIn(root).find(later);
    next ? next.focus() : onSubmit?.();
  });
  // A click on a form's only choice is the whole answer. An arrow key, which also clicks, is not.
  root.addEventListener("click", ({ target, detail }) => isLone && fields[0].kind === "choice" && target.type === "radio" && detail && setTimeout(() => onSubmit?.()));
  load(value);

  return {
    get value() {
      return answerOf(form, draft);
    },
    get text() {
      return write(form, this.value);
    },
    set: load,
    mark: (statuses) => ((marks = statuses ?? {}), draw()),
    focus: () => controlsIn(root)[0]?.focus({ preventScroll: true }),
  };
}
