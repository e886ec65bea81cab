// The figures. Positions are percentages, so that they follow the page's width.
const percent = (share) => `${(100 * share).toFixed(2)}%`;
const PLOT = { left: 0.07, right: 0.99, top: 0.11, bottom: 0.86 };
const across = (share) => PLOT.left + share * (PLOT.right - PLOT.left);
const brief = (number) => number.toLocaleString("en", { notation: "compact" });
const label = (x, y, text, kind = "") => svg("text", { x: percent(x), y: percent(y), class: kind }, text);
const tip = (text) => svg("title", {}, text);
const describe = (item) =>
  `${data.ids[item]}, cluster ${data.numbers[data.clusters[item]]}\n` +
  data.fields.map(([, cells]) => cells[item]).filter(Boolean).join(" · ").slice(0, 200);

function figure(id, title, note, plot) {
  const caption = html("figcaption", {}, html("b", {}, title), html("span", {}, note));
  plot.setAttribute("role", "img");
  plot.setAttribute("aria-label", title);
  return html("figure", { id }, caption, html("div", { class: "plot" }, plot));
}

/** Return the grid of a logarithmic axis of counts, and a function that draws a bar on it. */
function countAxis(counts) {
  const most = Math.max(1, ...counts);
  const y = (count) => PLOT.bottom - (count && ((PLOT.bottom - PLOT.top) * Math.log(2 * count)) / Math.log(2 * most));
  const grid = [];
  for (let count = 0; count <= most; count = 10 * count || 1) {
    const level = percent(y(count));
    grid.push(svg("line", { class: "grid", x1: percent(PLOT.left), x2: percent(PLOT.right), y1: level, y2: level }));
    if (count) grid.push(label(PLOT.left - 0.012, y(count) + 0.02, brief(count), "end"));
  }
  const bar = (start, width, count, kind, text) => {
    const size = { width: percent(across(width) - PLOT.left), height: percent(PLOT.bottom - y(count)) };
    return svg("rect", { class: kind, x: percent(across(start)), y: percent(y(count)), rx: 1.5, ...size }, tip(text));
  };
  return { grid, bar };
}

function sizeFigure() {
  const { grid, bar } = countAxis(data.sizes.map(([, count]) => count));
  const upTo = (range) => range.replace(/\d+–(\d+)/, (_, top) => `≤${brief(+top)}`);
  const step = 1 / Math.max(data.sizes.length, 5);
  const bars = data.sizes.map(([range, count], i) => [
    bar((i + 0.15) * step, 0.7 * step, count, "together", `${counted(count, "clusters")} of size ${range}`),
    (data.sizes.length <= 12 || i % 2 === 0) && label(across((i + 0.5) * step), 0.97, upTo(range)),
  ]);
  return figure("sizes", "Cluster sizes", "Clusters of each size, on a log scale", svg("svg", {}, grid, bars));
}

function scoreFigure() {
  const { together, apart, low, cut, probabilities } = data.scores;
  const { grid, bar } = countAxis([...together, ...apart]);
  const step = 1 / together.length;
  const at = (score) => across((score - low) / (1 - low));
  const bars = together.map((_, i) =>
    [["apart", apart[i]], ["together", together[i]]]
      .sort((a, b) => b[1] - a[1])
      .map(([kind, count]) =>
        bar((i + 0.08) * step, 0.84 * step, count, kind, `${whole(together[i])} together, ${whole(apart[i])} apart`),
      ),
  );
  const ticks = [-1, -0.5, 0, 0.25, 0.5, 0.75, 1].filter((s) => s >= low).map((s) => label(at(s), 0.97, `${s}`));
  const x = percent(at(cut));
  const marker = [
    svg("line", { class: "cut", x1: x, x2: x, y1: percent(PLOT.top - 0.02), y2: percent(PLOT.bottom) }),
    label(Math.min(at(cut), 0.9), 0.06, `cut ${probabilities ? "" : "≈ "}${cut.toFixed(2)}`, "cut"),
  ];
  const note = `${probabilities ? "Match probability" : "Cosine"}: blue together, grey apart`;
  return figure("scores", "Scores of pairs", note, svg("svg", {}, grid, bars, ticks, marker));
}

function mapFigure() {
  const dots = data.map.map(([item, x, y]) => {
    const cluster = data.clusters[item];
    const colour = members[cluster].length > 1 ? { fill: `hsl(${(cluster * 137.5) % 360} 62% 52%)` } : { class: "apart" };
    const place = { cx: percent(0.03 + 0.94 * x), cy: percent(0.04 + 0.92 * y), r: data.map.length > 150 ? 2.5 : 4 };
    return svg("circle", { ...place, ...colour, onclick: () => openCluster(cluster) }, tip(describe(item)));
  });
  return figure("map", "Map", `${counted(dots.length, data.unit)}, coloured by cluster`, svg("svg", {}, dots));
}

function heatFigure() {
  const { items, cosines } = data.heat;
  const canvas = html("canvas", { width: items.length, height: items.length });
  const pen = canvas.getContext("2d");
  cosines.forEach((row, y) =>
    row.forEach((cosine, x) => {
      pen.fillStyle = `rgb(56 104 224 / ${Math.max(4, cosine)}%)`;
      pen.fillRect(x, y, 1, 1);
    }),
  );
  canvas.addEventListener("mousemove", ({ offsetX, offsetY }) => {
    const place = (offset) => Math.max(0, Math.min(items.length - 1, (offset * items.length) / canvas.clientWidth)) | 0;
    const [x, y] = [place(offsetX), place(offsetY)];
    canvas.title = `Cosine ${cosines[y][x] / 100}\n${describe(items[y])}\n${describe(items[x])}`;
  });
  return figure("heat", "Similarity", `${counted(items.length, data.unit)} of the largest clusters`, canvas);
}

function showFigures() {
  byId("figures").append(sizeFigure(), scoreFigure(), ...(data.map ? [mapFigure(), heatFigure()] : []));
}
