
// One control for each kind of field. Besides its slot, each is given `form`, `words`, `show` (a
// group's name), `set` (to change its value), a unique `id`, and `earlier` (the row above's value).

function numberBox(label, text, set, more = {}) {
  return h("input.form-number", {
    "aria-label": label,
    inputmode: "decimal",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    style: `--letters:${String(text ?? "").length}`,
    value: String(text ?? ""),
    oninput: ({ target }) => set(target.value),
    ...more,
  });
}

function pill(text, attributes, style) {
  return h("label.form-pill", { style }, h("input", attributes), h("span", {}, text));
}

// The browser's own list, under a text that can wrap. Typing a name picks its group.
function groupList(control, label, offered, chosen, choose, taken = []) {
  const isStale = Boolean(chosen) && !offered.some((group) => sameGroup(group, chosen));
  const groups = isStale ? [chosen, ...offered] : offered;
  const text = (group) => group.map((object) => control.form.objects[object]).join(control.form.separator);
  const option = (group) => {
    const disabled = taken.some((other) => sameGroup(other, group));
    return h("option", { value: String(group), disabled }, text(group));
  };
  const list = h("select", {
    "aria-label": label,
    "aria-invalid": isStale && "true",
    title: isStale && control.words.stale,
    value: String(chosen ?? ""),
    onchange: ({ target }) => choose(groups.find((group) => String(group) === target.value) ?? null),
  });
  list.signature = [groups, taken].map((some) => some.join(";")).join("|");
  list.make = () => [h("option", { value: "" }, "–"), ...groups.map(option)];
  return h("span.form-list", {}, list, h("span", { "aria-hidden": "true" }, chosen ? control.show(chosen) : "–"));
}

function objectsField(control) {
  const { field, form, groups, set, show } = control;
  const offered = field.of === "groups" ? groups.all : range(form.objects.length).map((object) => [object]);
  const picks = control.value ?? [];
  if (field.count === null) {
    const isPicked = (group) => picks.some((pick) => sameGroup(pick, group));
    const shown = [...offered, ...picks.filter((pick) => !offered.some((group) => sameGroup(pick, group)))];
    const toggle = (group) => set(shown.filter((other) => isPicked(other) !== (other === group)));
    const pills = shown.map((group) => pill(show(group), { type: "checkbox", checked: isPicked(group), onchange: () => toggle(group) }));
    return h("div.form-pills", {}, pills);
  }
  const places = range(Math.max(field.count, picks.length));
  const list = (at) => {
    const choose = (group) => set(places.map((place) => (place === at ? group : (picks[place] ?? null))));
    const others = picks.filter((pick, place) => pick && place !== at);
    return groupList(control, `${field.label} ${at + 1}`, offered, picks[at], choose, others);
  };
  return h("div.form-picks", {}, places.map((at) => [at > 0 && field.effect === "join" && h("span", {}, "+"), list(at)]));
}

// A column of cluster numbers under each object. Typing a number moves on to the next object.
function placements(control, objects) {
  const { field, form, id, earlier, words, set } = control;
  const clusters = [...(control.value ?? [])];
  const noise = field.noise ? (clusters.pop() ?? []) : null;
  const count = Math.max(field.clusters ?? Math.min(Math.max(clusters.length + 1, 2), objects.length), clusters.length);
  const lists = [...range(count).map((at) => clusters[at] ?? []), ...(noise ? [noise] : [])];
  const isNoise = (at) => at === count;

  function place(object, target) {
    const moved = lists.map((list, at) => (at === target ? ascending(new Set([...list, object])) : list.filter((other) => other !== object)));
    const tail = moved.splice(count);
    while (field.clusters === null && moved.length && !moved.at(-1).length) moved.pop();
    set([...moved, ...tail]);
  }
  const typed = (object) => (event) => {
    const target = event.key === "0" && noise ? count : Number(event.key) - 1;
    const clears = ["Backspace", "Delete"].includes(event.key);
    if (!clears && !(/^\d$/.test(event.key) && lists[target] && (target < count || event.key === "0"))) return;
    event.preventDefault();
    const column = event.currentTarget;
    place(object, clears ? null : target);
    if (clears) return;
    const next = column.nextElementSibling ?? column;
    (next.querySelector(":checked") ?? next.querySelector("input")).focus();
  };
  const choice = (object) => (list, at) => {
    const was = field.of === "objects" && (isNoise(at) ? earlier?.at(-1) : earlier?.[at])?.includes(object);
    const attributes = { type: "radio", name: `${id}-${object}`, checked: list.includes(object), "data-earlier": Boolean(was), onchange: () => place(object, at) };
    return pill(isNoise(at) ? field.noise : at + 1, attributes, isNoise(at) ? "color:var(--smuted)" : colour(at));
  };
  // Objects that are only numbered could be taken for their values, so both are shown.
  const isNumbered = form.axes?.length === 1 && form.objects.every((name, at) => name === String(at + 1));
  return h("div.form-placements", { title: words.digits }, objects.map((object) =>
    h("div", { role: "radiogroup", "aria-label": form.objects[object], onkeydown: typed(object) },
      h("b", {}, form.objects[object], isNumbered && h("small", {}, `(${shortly(form.points[object][0], form)})`)),
      lists.map(choice(object)),
    ),
  ));
}

// The group that is being parted. Until an object is placed, only `row` remembers the choice.
const PARTED = Symbol("the group to part");

function partedGroup(control) {
  const { field, groups, value, row, set } = control;
  const offered = groups.all.filter((group) => group.length > 1);
  const placed = value?.flat() ?? [];
  const fallback = offered.length === 1 ? offered[0] : null;
  const chosen = placed.length ? ascending(groups.holding(placed).flat()) : (offered.find((group) => sameGroup(group, row[PARTED])) ?? fallback);
  const choose = (group) => ((row[PARTED] = group), set(undefined));
  return h("div.form-parted", {}, groupList(control, field.label, offered, chosen, choose), chosen && placements(control, chosen));
}

// The objects in their order, with a gap between each two that can be cut.
function cuts({ field, form, value, words, set }) {
  const names = field.names ?? form.objects;
  const starts = ascending((value ?? []).filter((run) => run.length).map((run) => run[0])).filter((start) => start > 0);
  function toggle(start) {
    const edges = [0, ...ascending(starts.includes(start) ? starts.filter((other) => other !== start) : [...starts, start]), names.length];
    set(edges.length > 2 ? edges.slice(1).map((end, at) => range(end).slice(edges[at])) : undefined);
  }
  if (field.clusters === 1) {
    const onchange = () => set(isBlank(value) ? [range(names.length)] : undefined);
    return h("div.form-pills", {}, pill(names.join(" "), { type: "checkbox", checked: !isBlank(value), onchange }));
  }
  const gap = (at) => pill("", { type: "checkbox", "aria-label": filled(words.cut, { place: at, name: names[at - 1] }), checked: starts.includes(at), onchange: () => toggle(at) });
  const style = (at) => (starts.length ? colour(starts.filter((start) => start <= at).length) : null);
  return h("div.form-cuts", {}, names.map((name, at) => h("div", {}, h("b", { style: style(at) }, name), at + 1 < names.length && gap(at + 1))));
}

function partitionField(control) {
  if (control.field.ordered) return cuts(control);
  return control.field.of === "group" ? partedGroup(control) : placements(control, range(control.form.objects.length));
}

function tableField(control) {
  const { field, form, groups, show, set } = control;
  const value = control.value ?? {};
  const grid = gridOf(control, show);
  const rows = grid.rows.filter(([i]) => grid.columns.some(([j]) => grid.has(i, j)));
  const columns = grid.columns.filter(([j]) => rows.some(([i]) => grid.has(i, j)));
  const box = (key, label, more) => numberBox(label, value[key], (text) => set({ ...value, [key]: text }), more);

  // A block from a spreadsheet fills the cells from here on.
  const paste = (top, left) => (event) => {
    const text = event.clipboardData.getData("text").trimEnd();
    if (!/[\t\n]/.test(text)) return;
    event.preventDefault();
    const pasted = { ...value };
    text.split(/\r?\n/).forEach((line, down) => line.split("\t").forEach((cell, across) => {
      const [i, j] = [rows[top + down]?.[0], columns[left + across]?.[0]];
      if (grid.keys.includes(`${i},${j}`)) pasted[`${i},${j}`] = cell.trim();
    }));
    set(pasted);
  };
  const cell = (top, left) => {
    const [[i, row], [j, column]] = [rows[top], columns[left]];
    const label = [row, column].filter(Boolean).join(form.separator) || `${field.label} ${columns.length > 1 ? left + 1 : ""}`.trim();
    return grid.has(i, j) && box(`${i},${j}`, label, { onpaste: paste(top, left) });
  };
  // The newest group is the one that this row has just named.
  const hasRowHeads = field.rows !== "newest" && rows.some(([, text]) => text);
  const hasColumnHeads = field.columns !== "newest" && columns.some(([, text]) => text);
  const table = h("table", { onkeydown: moveInColumn }, h("tbody", {},
    hasColumnHeads && h("tr", {}, hasRowHeads && h("td"), columns.map(([, text]) => h("th", { scope: "col" }, text))),
    rows.map((row, top) => h("tr", {}, hasRowHeads && h("th", { scope: "row" }, row[1]), columns.map((_, left) => h("td", {}, cell(top, left))))),
  ));
  // A lone row needs no grid, so it may wrap.
  const isLine = rows.length === 1 && hasColumnHeads && !hasRowHeads;
  const line = isLine && h("div.form-cells", {}, columns.map(([, text], left) => h("label", {}, text, cell(0, left))));

  const head = (heads, key) => (typeof heads === "string" ? show(groups.holding([key])[0]) : heads[key]);
  const stated = (value[STATED] ?? []).filter((key) => !grid.keys.includes(key)).map((key) => {
    const [i, j] = key.split(",").map(Number);
    const label = [head(field.rows, i), head(field.columns, j)].join(form.separator);
    return h("label.form-stated", {}, label, box(key, label));
  });
  return (rows.length > 0 || stated.length > 0) && h("div.form-table", {}, line || table, stated);
}

function moveInColumn(event) {
  const way = { ArrowUp: "previousElementSibling", ArrowDown: "nextElementSibling" }[event.key];
  const cell = event.target.closest("td");
  if (!way || !cell) return;
  event.preventDefault();
  cell.parentElement[way]?.cells[cell.cellIndex].querySelector("input")?.focus();
}

function choiceField({ field, id, value, set }) {
  const option = ([choice, text]) => pill(text, { type: "radio", name: id, checked: choice === value, onchange: () => set(choice) });
  return h("div.form-pills", {}, field.options.map(option));
}

const CONTROLS = {
  number: ({ field, value, set }) => numberBox(field.label, value, set),
  text: ({ field, value, set }) => numberBox(field.label, value, set, { class: "form-text", inputmode: "text" }),
  objects: objectsField,
  partition: partitionField,
  table: tableField,
  choice: choiceField,
};
