
// Looks a filled form up in a key from keys.py. It knows how each kind of field is written, and
// nothing of what makes an answer right.

// What a blank comes to, best first. Only "wrong" says that the student has made a mistake.
const OUTCOMES = ["right", "missing", "partial", "unreadable", "coarse", "unknown", "wrong"];

const inOrder = (numbers) => [...numbers].sort((a, b) => a - b);
const isBegun = (row) => Object.keys(row).length > 0;
const isRight = ({ outcome }) => outcome === "right";
const wordsIn = (text) => text.normalize("NFKC").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

// One spelling for all the ways to give the same value.
function spelling(field, value, blank) {
  if (["objects", "partition"].includes(field.kind)) {
    const lists = value.map((list) => String(inOrder(list)));
    const noise = field.noise ? lists.pop() : "";
    return [...lists.filter(Boolean).sort(), noise].join("|");
  }
  if (field.kind !== "text") return value;
  const [known, filler] = [wordsIn(blank.answer), new RegExp(`^(${blank.fillers})$`)];
  return String([...new Set(wordsIn(value))].filter((word) => known.includes(word) || !filler.test(word)).sort());
}

// The decimals that are written: 2 for 5.70 and for 57%. An exact form such as √33 has none.
function decimalsIn(text) {
  const [, digits, power, percent] = text.normalize("NFKC").match(/^[^\d√π(]*[\d ']*(?:[.,](\d*))?(?:e([+-]?\d+))? *(%)?\s*$/i) ?? [];
  return (digits?.length ?? 0) - Number(power ?? 0) + (percent ? 2 : 0);
}

function isUnfinished(form, field, value) {
  if (field.kind === "objects") return value.length < (field.count ?? 1);
  if (field.kind !== "partition") return false;
  return field.of === "objects" ? value.flat().length < form.objects.length : value.some((list) => !list.length);
}

function lookUpBlank(form, field, blank, given, isComplete) {
  const value = blank.cell ? given?.[blank.cell] : given;
  if (value === undefined) return { outcome: "missing" };
  if (isUnfinished(form, field, value)) return { outcome: "partial" };
  const isNumber = ["number", "table"].includes(field.kind);
  const number = isNumber ? StepperForm.number(value) : 0;
  if (Number.isNaN(number)) return { outcome: "unreadable", text: value };
  const entry = blank.entries.find((entry) => {
    if (!isNumber) return spelling(field, entry.value, blank) === spelling(field, value, blank);
    const noise = 1e-9 * Math.abs(number); // √2 · √2 is not quite 2
    return entry.low - noise <= number && number <= entry.high + noise && decimalsIn(value) <= (entry.decimals ?? Infinity);
  });
  if (!entry) return { outcome: isNumber || isComplete ? "wrong" : "unknown", message: blank.otherwise, blank };
  if (entry.open) return { outcome: "unknown" };
  // The clusters' numbers matter where a table beside them has a row for each.
  if (entry.right && blank.numbered && JSON.stringify(blank.numbered) !== JSON.stringify(value.map(inOrder))) return { outcome: "wrong", blank };
  const outcome = entry.right ? "right" : entry.right === null ? "partial" : entry.mistake === "too-coarse" ? "coarse" : "wrong";
  return { ...entry, outcome, blank };
}

// Of several lists of results, the one that is right for longest, and then fails most mildly.
function furthest(lists, resultsOf = (list) => list) {
  const merit = (list) => {
    const results = resultsOf(list);
    const first = results.findIndex((result) => !isRight(result));
    if (first < 0) return Infinity;
    const { outcome, mistake, message } = results[first];
    // Of two equal faults, the one with a named mistake, or else with a hint, says more.
    return first - (OUTCOMES.indexOf(outcome) + (mistake ? 0 : message ? 0.3 : 0.6)) / 10;
  };
  return lists.reduce((best, list) => (merit(list) > merit(best) ? list : best));
}

function lookUpRow(form, { section, keys, places }, values, isComplete) {
  const { fields } = form.sections.find(({ name }) => name === section);
  const found = (blank) => lookUpBlank(form, fields.find(({ name }) => name === blank.field), blank, values[blank.field], isComplete);
  const results = furthest(places.map((own) => own.map((place, at) => found({ ...keys[at], ...place }))));
  return results.map((result) => (result.outcome === "missing" && isBegun(values) ? { outcome: "partial" } : result));
}

function lookUpPath(form, path, answer, isComplete) {
  const rows = []; // each with its section, its place there, and the results for its blanks
  const next = (section) => rows.filter((row) => row.section === section).length;
  for (const step of path.steps) {
    const { section } = step;
    const found = () => ({ section, row: next(section), results: lookUpRow(form, step, answer[section]?.[next(section)] ?? {}, isComplete) });
    rows.push(found());
    while (step.repeats && found().results.every(isRight)) rows.push(found());
  }
  for (const [section, given] of Object.entries(answer)) {
    const results = [{ outcome: isComplete ? "wrong" : "unknown", isSpare: true }];
    if (given.length > next(section)) rows.push({ section, row: given.findLastIndex(isBegun), results });
  }
  return { path, results: rows.flatMap(({ results, ...row }, step) => results.map((result) => ({ ...result, ...row, step }))) };
}

// Returns the result for the first blank that is not right, or else for the last, with a `tally` of
// the blanks and the rows' `marks`. After a fault, a row that differs may follow from it, and has none.
function lookUp(form, key, answer) {
  const tried = key.paths.map((path) => lookUpPath(form, path, answer, key.complete));
  const { path, results } = furthest(tried, (each) => each.results);
  const faults = results.filter((result) => !isRight(result));
  const marks = {};
  for (const { section, row } of results) (marks[section] ??= [])[row] = "right";
  for (const { section, row } of faults) marks[section][row] = null;
  const result = faults[0] ?? results.at(-1);
  if (!["unreadable", "unknown"].includes(result.outcome)) marks[result.section][result.row] = result.outcome;
  const tally = { right: results.length - faults.length, fields: results.filter(({ isSpare }) => !isSpare).length };
  return { ...result, marks, tally, remark: path.remark, isOnlyStep: path.steps.length === 1 && !result.isSpare };
}
