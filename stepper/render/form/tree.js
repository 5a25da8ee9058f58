
// The tree that the student's own rows make. A join whose height is still blank is dashed.

const WIDTH = 340;
const LETTER = 7.4; // about how wide a character is in the pictures' type
const briefly = (text) => (text.trim().length > 6 ? String(Number(number(text).toPrecision(3))) : text);

// The trees so far. A node has `members`, and once it is joined or split `children` and a height.
function forestOf(form, rows) {
  let tips = Groups.atStart(form).all.map((members) => ({ members }));
  const start = tips;
  for (const row of rows) {
    const slot = row.slots.find(({ field, value }) => field.effect && isComplete(field, value));
    if (!slot) continue;
    const text = row.slots.find(({ field }) => field.kind === "number")?.value;
    const step = { text, height: number(text), row: row.values };
    const within = (members) => (other) => members.includes(other[0]);
    if (slot.field.effect === "join") {
      const { newest } = slot.after;
      const children = tips.filter((tip) => within(newest)(tip.members));
      if (children.length < 2) continue;
      tips = [...tips.filter((tip) => !children.includes(tip)), { members: newest, children, ...step }];
      tips.sort((a, b) => a.members[0] - b.members[0]);
    } else {
      tips = tips.flatMap((tip) => {
        const children = slot.after.all.filter(within(tip.members)).map((members) => ({ members }));
        return children.length > 1 ? Object.assign(tip, { children, ...step }).children : tip;
      });
    }
  }
  return form.start === "together" ? start : tips;
}

// Each node's `level`, from 0 at the leaves to 1, and its `place` along them. Returns the leaves.
function layOut(forest, falling) {
  const nodes = (node) => [...(node.children ?? []).flatMap(nodes), node];
  const all = forest.flatMap(nodes);
  const heights = all.map((node) => node.height).filter((height) => !Number.isNaN(height ?? NaN));
  const [low, high] = [Math.min(0, ...heights), Math.max(0, ...heights)];
  const levelOf = (height) => (falling ? 1.15 * high - height : height - low) / (high - low || 1);
  const leaves = [];
  for (const node of all) {
    if (node.children) {
      const below = Math.max(...node.children.map((child) => child.level));
      node.level = Number.isNaN(node.height) ? below + 0.2 : levelOf(node.height);
      node.place = (node.children[0].place + node.children.at(-1).place) / 2;
    } else {
      node.level = 0;
      node.place = leaves.length + (node.members.length - 1) / 2;
      leaves.push(...node.members);
    }
  }
  const top = Math.max(1, ...all.map((node) => node.level));
  for (const node of all) node.level /= top;
  return { all, leaves };
}

// A box is [left, top, right, bottom].
const boxRound = ([[x1, y1], [x2, y2]]) => [Math.min(x1, x2) - 2, Math.min(y1, y2) - 2, Math.max(x1, x2) + 2, Math.max(y1, y2) + 2];

// The text in the first of the boxes that is free, which it then takes. Without one it is left out.
function placed(text, boxes, taken, attributes) {
  const box = boxes.find(([l, t, r, b]) => taken.every((other) => r < other[0] || l > other[2] || b < other[1] || t > other[3]));
  if (box) taken.push(box);
  return box && h("text", { x: (box[0] + box[2]) / 2, y: box[1] + 11, "text-anchor": "middle", ...attributes }, text);
}

// Boxes for a label by a join, best first: beyond it, on either side of its stem, between its legs.
function placesBy([x, y], length, upright) {
  const [before, middle, after] = [x - 4 - length, x - length / 2, x + 4];
  const [above, level, below] = [y - 15, y - 6, y + 3];
  const corners = upright
    ? [[middle, above], [after, above], [before, above], [middle, below]]
    : [[after, level], [after, above], [after, below], [before, level]];
  return corners.map(([left, top]) => [left, top, left + length, top + 12]);
}

function treePicture(form, rows, current) {
  const { all, leaves } = layOut(forestOf(form, rows), form.falling);
  const longest = Math.max(...form.objects.map((name) => name.length)) * LETTER;
  // Names that do not fit side by side stand under each other, and the tree lies beside them.
  const upright = (longest + 8) * leaves.length <= WIDTH;
  const margin = longest + 12;
  const heightLetters = all.map((node) => (Number.isNaN(node.height ?? NaN) ? 0 : briefly(node.text).length));
  const beside = Math.max(44, Math.max(...heightLetters) * LETTER + 12); // the room for the root's height
  const width = upright ? WIDTH : Math.max(WIDTH, margin + 146 + beside);
  const height = upright ? 210 : 24 * leaves.length + 8;
  const at = (place, level) =>
    upright ? [((place + 0.5) * width) / leaves.length, 182 - 162 * level] : [margin + (width - margin - beside) * level, 16 + 24 * place];

  const names = leaves.map((object, place) => {
    const [x, y] = at(place, 0);
    const where = upright ? { x, y: y + 19, "text-anchor": "middle" } : { x: x - 8, y: y + 4, "text-anchor": "end" };
    return h("text", where, form.objects[object]);
  });
  const ink = (node) => (node.row === current ? "color:var(--s0)" : null);
  const strokesOf = ({ children, level }) => [
    [at(children[0].place, level), at(children.at(-1).place, level)],
    ...children.map((child) => [at(child.place, child.level), at(child.place, level)]),
  ];
  const lines = all.map((node) => {
    if (!node.children) {
      const half = (node.members.length - 1) / 2;
      return h("path.form-tip", { d: `M${at(node.place - half, 0)}L${at(node.place + half, 0)}` });
    }
    const d = strokesOf(node).map(([from, to]) => `M${from}L${to}`).join("");
    return h("path.form-branch", { d, style: ink(node), "stroke-dasharray": Number.isNaN(node.height) && "3 5" });
  });
  // A height goes where it covers nothing. With no such place it is left out: its row shows it.
  const joins = all.filter((node) => node.children);
  const taken = joins.flatMap((node) => strokesOf(node).map(boxRound));
  const [left, bottom] = upright ? [0, 182] : [margin, height];
  const isInside = ([l, t, r, b]) => l >= left && t >= 0 && r <= width && b <= bottom;
  const heights = joins.filter((node) => !Number.isNaN(node.height)).map((node) => {
    const text = briefly(node.text);
    const boxes = placesBy(at(node.place, node.level), text.length * LETTER, upright).filter(isInside);
    return placed(text, boxes, taken, { class: "form-height", style: ink(node) });
  });
  return { width, height, shapes: [lines, names, heights] };
}
