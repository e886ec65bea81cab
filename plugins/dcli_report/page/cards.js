// The cards of the three lists. Each is a heading over a table of items.
const FIRST_ROWS = 12;
const MORE_ROWS = 200;
const words = (text) => text.split(/([\p{L}\p{M}\p{N}]+)/u); // Words stand at the odd places.

function commonest(cells, items) {
  const counts = new Map();
  for (const item of items) if (cells[item]) counts.set(cells[item], (counts.get(cells[item]) ?? 0) + 1);
  return [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best), ["", 0])[0];
}

/** A cell, highlighted if it differs from `usual`, with the words marked that `usual` lacks. */
function fieldCell(text, usual) {
  if (!text || !usual || text === usual) return html("td", {}, html("div", { dir: "auto" }, text));
  const shared = new Set(words(folded(usual)));
  const parts = words(text).map((part, i) => (i % 2 && !shared.has(folded(part)) ? html("mark", {}, part) : part));
  return html("td", { class: "differs" }, html("div", { dir: "auto" }, parts));
}

const originCell = (content) => html("td", { class: "origin" }, html("div", {}, content));

function clusterLink(item) {
  const cluster = data.clusters[item];
  return html("button", { class: "link", onclick: () => openCluster(cluster) }, data.numbers[cluster]);
}

/** A table of items. `action` gives a row's last cell, and `contributions` fills a last row. */
function itemTable(items, { showCluster, action, contributions = [] }) {
  const origins = [["id", (item) => data.ids[item]], ...data.origins.map(([name, cells]) => [name, (i) => cells[i]])];
  if (showCluster) origins.push(["cluster", clusterLink]);
  if (data.truth) origins.push(["truth", (item) => data.truth[item]]);
  const usual = data.fields.map(([, cells]) => commonest(cells, items));
  const rival = (item, field) =>
    items.length === 2 ? data.fields[field][1][items[0] + items[1] - item] : usual[field];
  const row = (item) =>
    html(
      "tr",
      {},
      origins.map(([, content]) => originCell(content(item))),
      data.fields.map(([, cells], field) => fieldCell(cells[item], rival(item, field))),
      data.samples.map(([, cells]) => fieldCell(cells[item])),
      action && originCell(action(item)),
    );

  const headers = [...origins, ...data.fields, ...data.samples].map(([name]) => html("th", { scope: "col" }, name));
  const body = html("tbody");
  const rest = html("button", { class: "rest", onclick: () => addRows(MORE_ROWS) });
  function addRows(count) {
    body.append(...items.slice(body.rows.length, body.rows.length + count).map(row));
    rest.textContent = `Show more of the other ${counted(items.length - body.rows.length, data.unit)}`;
    rest.hidden = body.rows.length === items.length;
  }
  addRows(FIRST_ROWS);
  const head = html("thead", {}, html("tr", {}, headers, action && html("th")));
  const foot = contributions.length > 0 && evidenceRow(new Map(contributions), origins.length);
  return [html("div", { class: "scroll" }, html("table", {}, head, body, foot)), rest];
}

function evidenceRow(contributions, span) {
  const cells = data.fields.map(([name]) => {
    const value = contributions.get(name);
    if (!value) return html("td");
    return html("td", { class: value > 0 ? "accept" : "reject" }, `${value > 0 ? "+" : "−"}${Math.abs(value).toFixed(1)}`);
  });
  return html("tfoot", {}, html("tr", {}, html("td", { colspan: span }, "evidence"), cells));
}

function card(head, note, buttons, table) {
  const heading = html("div", { class: "head" }, head, html("span", { class: "faint" }, note), buttons);
  return html("article", { class: "card", tabindex: -1 }, heading, table);
}

function questionCard({ members: pair, together, pairs, score, contributions, notes }) {
  const facts = [together ? "Now together" : "Now apart", `score ${score.toFixed(2)}`, `bears on ${counted(pairs, "pairs")}`];
  return card(
    html("span", { class: together ? "tag" : "tag miss" }, together ? "Doubtful merge" : "Near miss"),
    [...facts, ...notes].join(" · "),
    [answerButton(pair, true, "Accept: same"), answerButton(pair, false, "Reject: different")],
    itemTable(pair, { showCluster: true, contributions }),
  );
}

function clusterCard({ cluster, members: items }, matches) {
  const name = data.names?.[cluster];
  const head = html("h2", {}, `Cluster ${data.numbers[cluster]}`, name && `: ${name}`);
  const [first] = items;
  const action = (item) => item !== first && answerButton([first, item], false, "Not the same");
  const order = items.length > FIRST_ROWS ? [...new Set([first, ...items.filter(matches), ...items])] : items;
  return card(head, counted(items.length, data.unit), [], itemTable(order, { action }));
}

function errorCard({ kind, pairs, members: items }) {
  const mixed = kind === "mixed";
  return card(
    html("span", { class: mixed ? "tag" : "tag miss" }, mixed ? "Wrong merge" : "Missed merge"),
    `${counted(items.length, data.unit)} · ${counted(pairs, mixed ? "false pairs" : "missed pairs")}`,
    [],
    itemTable(items, { showCluster: true }),
  );
}
