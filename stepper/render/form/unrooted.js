
// An unrooted tree: a star that the student's own joins resolve. The table `branches` of each row
// gives the lengths. What is not joined yet hangs on the centre by a dashed spoke.

function unrootedPicture(form, rows, current) {
  const last = rows.findLast(({ slots }) => !slots.some(({ field }) => field.effect));
  const centre = { children: forestOf(form, rows) };
  const isResolved = centre.children.length <= 3;
  if (isResolved) centre.row = last?.values;
  const below = (node) => [node, ...(node.children ?? []).flatMap(below)];
  const nodes = below(centre);
  const [leaves, inner] = [nodes.filter((node) => !node.children), nodes.filter((node) => node.children)];

  // The leaves stand round an oval, down its left side and up its right, so names have room.
  const onLeft = Math.ceil(leaves.length / 2);
  const room = (some) => Math.max(...some.map((leaf) => form.objects[leaf.members[0]].length)) * LETTER + 10;
  const [left, right] = [room(leaves.slice(0, onLeft)), room(leaves.slice(onLeft))];
  const [width, height] = [Math.max(WIDTH, left + right + 210), Math.max(190, 60 * onLeft)];
  const radius = (width - left - right) / 2;
  leaves.forEach((leaf, at) => {
    leaf.side = at < onLeft ? -1 : 1;
    const [place, count] = at < onLeft ? [at, onLeft] : [leaves.length - 1 - at, leaves.length - onLeft];
    const down = count > 1 ? (2 * place) / (count - 1) - 1 : 0;
    leaf.xy = [left + radius * (1 + leaf.side * Math.sqrt(1 - 0.4 * down ** 2)), height / 2 + down * (height / 2 - 14)];
  });

  // With each inner node at a mean of its neighbours, no branches cross. Leaves pull less, which
  // leaves room on their branches.
  const branches = inner.flatMap((node) => node.children.map((child) => ({ node, child })));
  for (const node of inner) node.xy = [width / 2, height / 2];
  for (const { node, child } of branches) child.parent = node;
  for (let round = 0; round < 60; round++) {
    for (const node of inner) {
      const around = [...node.children, node.parent].filter(Boolean);
      const total = (part) => around.reduce((sum, other) => sum + (other.children ? 1 : 0.55) * part(other), 0);
      node.xy = [0, 1].map((axis) => total((other) => other.xy[axis]) / total(() => 1));
    }
  }

  const ink = (node) => (node.row && node.row === current ? "color:var(--s0)" : null);
  const lines = branches.map(({ node, child }) =>
    h("path.form-branch", { d: `M${node.xy}L${child.xy}`, style: ink(node), "stroke-dasharray": !node.row && "3 5" }),
  );
  const lengths = branches.map(({ node, child }) => {
    const text = node.row?.branches?.[`0,${child.members[0]}`];
    const [x, y] = [0, 1].map((axis) => (node.xy[axis] + child.xy[axis]) / 2);
    return !Number.isNaN(number(text)) && h("text.form-height", { x, y: y + 4, "text-anchor": "middle", style: ink(node) }, briefly(text));
  });
  const names = leaves.map(({ xy: [x, y], side, members }) =>
    h("text", { x: x + 7 * side, y: y + 4, "text-anchor": side < 0 ? "end" : "start" }, form.objects[members[0]]),
  );
  return { width, height, shapes: [lines, names, lengths] };
}
