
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
  const lines = all.map((node) => {
    if (!node.children) {
      const half = (node.members.length - 1) / 2;
      return h("path.form-tip", { d: `M${at(node.place - half, 0)}L${at(node.place + half, 0)}` });
    }
    const legs = node.children.map(({ place, level }) => `M${at(place, level)}L${at(place, node.level)}`);
    const bar = `M${at(node.children[0].place, node.level)}L${at(node.children.at(-1).place, node.level)}`;
    return h("path.form-branch", { d: bar + legs.join(""), style: ink(node), "stroke-dasharray": Number.isNaN(node.height) && "3 5" });
  });
  const heights = all.filter((node) => node.children && !Number.isNaN(node.height)).map((node) => {
    const [x, y] = at(node.place, node.level);
    const isRoot = !all.some((other) => other.children?.includes(node));
    const where = !upright ? { x: x + 4, y: y + (isRoot ? 4 : -4) } : isRoot ? { x, y: y - 6, "text-anchor": "middle" } : { x: x + 4, y: y - 5 };
    return h("text.form-height", { ...where, style: ink(node) }, briefly(node.text));
  });
  return { width, height, shapes: [lines, names, heights] };
}
