
// The student's own clusters: outlined among the given points, or as lists where there are none.

function hullOf(points) {
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const turnsLeft = (o, a, b) => (a[0] - o[0]) * (b[1] - o[1]) > (a[1] - o[1]) * (b[0] - o[0]);
  function side(ordered) {
    const chain = [];
    for (const point of ordered) {
      while (chain.length > 1 && !turnsLeft(chain.at(-2), chain.at(-1), point)) chain.pop();
      chain.push(point);
    }
    return chain;
  }
  return [...side(sorted), ...side(sorted.reverse())];
}

// From data to pixels. Two variables of like range share one unit, so that distances look true.
function scalesOf(points, [left, top, right, bottom], mayBeEqual) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [low, high] = [Math.min, Math.max].map((end) => [end(...xs), end(...ys)]);
  let units = [(right - left) / (high[0] - low[0] || 1), (bottom - top) / (high[1] - low[1] || 1)];
  if (mayBeEqual && Math.max(...units) < 4 * Math.min(...units)) units = units.map(() => Math.min(...units));
  const offset = (point, axis) => (point[axis] - (low[axis] + high[axis]) / 2) * units[axis];
  return { low, high, pixel: (point) => [(left + right) / 2 + offset(point, 0), (top + bottom) / 2 - offset(point, 1)] };
}

// Puts each text beside its point, where there is room.
function labeller(pixels, left) {
  const taken = pixels.map(([x, y]) => [x - 5, y - 5, x + 5, y + 5]);
  return (text, [x, y], attributes) => {
    const across = text.length * LETTER;
    const corners = [[-across / 2, -22], [-across / 2, 8], [9, -7], [-9 - across, -7], [6, -19], [-6 - across, -19], [6, 6], [-6 - across, 6], [-across / 2, -36], [-across / 2, 22]];
    const boxes = corners
      .map(([dx, dy]) => [Math.max(left, Math.min(x + dx, WIDTH - across)), y + dy])
      .map(([l, t]) => [l, t, l + across, t + 14]);
    return placed(text, boxes, taken, attributes);
  };
}

function partitionPicture(form, rows, current) {
  const slotOf = (row) => row.slots.find(({ field }) => field.kind === "partition");
  const candidates = rows.filter(slotOf);
  const begun = candidates.filter((row) => !isBlank(row.values));
  const row = begun.find(({ values }) => values === current) ?? begun.at(-1) ?? candidates[0];
  if (!row) return null;
  const { field, value } = slotOf(row);
  const clusters = field.noise ? (value ?? []).slice(0, -1) : (value ?? []);
  const noise = field.noise ? (value?.at(-1) ?? []) : [];
  if (!form.points) return field.ordered ? null : { lists: clusterLists(form, field, clusters, noise) };

  const isLine = form.axes.length === 1 && !field.ordered;
  const plane = (point, at) => (field.ordered ? [at + 1, point[0]] : [point[0], point[1] ?? 0]);
  const points = form.points.map(plane);
  const height = isLine ? 110 : 250;
  const [left, floor] = [isLine ? 8 : 40, height - 22];
  const { low, high, pixel } = scalesOf(points, [left + 22, 40, WIDTH - 24, floor - 24], !field.ordered);
  const pixels = points.map(pixel);

  const cells = row.slots.find((slot) => slot.field.name === "centres" && !field.ordered)?.value ?? {};
  const centres = range(field.clusters ?? clusters.length).map((at) => pixel([number(cells[`${at},0`]), isLine ? 0 : number(cells[`${at},1`])]));
  const inSight = ([x, y]) => x >= left && x <= WIDTH && y >= 0 && y <= floor;
  const label = labeller([...pixels, ...centres.filter(inSight)], left + 2);

  const tick = (value) => shortly(value, form);
  const axes = [
    h("path.form-axis", { d: `M${left},${isLine ? floor : 18}V${floor}H${WIDTH}` }),
    [low, high].map((end) => h("text.form-tick", { x: pixel(end)[0], y: floor + 16, "text-anchor": field.ordered ? (end === low ? "start" : "end") : "middle" }, field.ordered ? form.objects[end[0] - 1] : tick(end[0]))),
    h("text.form-tick", { x: (left + WIDTH) / 2, y: floor + 16, "text-anchor": "middle" }, field.ordered ? "" : form.axes[0]),
    !isLine && [low, high].map((end) => h("text.form-tick", { x: left - 4, y: pixel(end)[1] + 4, "text-anchor": "end" }, tick(end[1]))),
    !isLine && h("text.form-tick", { x: left - 4, y: 12 }, form.axes[field.ordered ? 0 : 1]),
  ];
  const outlines = clusters.map((members, at) =>
    members.length > 0 && h("path.form-hull", { d: `M${hullOf(members.map((object) => pixels[object])).join("L")}Z`, style: colour(at) }),
  );
  const marks = pixels.map(([cx, cy], object) => {
    const at = clusters.findIndex((members) => members.includes(object));
    const kind = at >= 0 ? "" : noise.includes(object) ? ".form-noise" : ".form-unplaced";
    return h(`circle${kind}`, { cx, cy, r: 4.5, style: at >= 0 && colour(at) });
  });
  const names = field.ordered ? [] : pixels.map((place, object) => label(form.objects[object], place));
  const crosses = centres.map((place, at) => inSight(place) && [
    h("path.form-centre", { d: `M${place}m-5,-5l10,10m0,-10l-10,10`, style: colour(at) }),
    label(String(at + 1), place, { style: colour(at), "font-weight": 700 }),
  ]);
  return { width: WIDTH, height, shapes: [axes, outlines, field.ordered && h("path.form-axis", { d: `M${pixels.join("L")}` }), marks, crosses, names] };
}

function clusterLists(form, field, clusters, noise) {
  const list = (title, members, style) =>
    members.length > 0 && h("p.form-cluster", { style }, h("b", {}, title), h("span", {}, members.map((object) => form.objects[object]).join(form.separator)));
  return [...clusters.map((members, at) => list(at + 1, members, colour(at))), list(field.noise, noise, "color:var(--smuted)")];
}
