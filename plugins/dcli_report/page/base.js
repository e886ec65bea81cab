// The data, and the helpers that build elements. Users' text only ever becomes text nodes.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const members = data.numbers.map(() => []);
data.clusters.forEach((cluster, item) => members[cluster].push(item));

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(2)) if (child) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const whole = (number) => number.toLocaleString("en");
const counted = (number, plural) => `${whole(number)} ${number === 1 ? plural.slice(0, -1) : plural}`;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function showSummary() {
  const scores = data.summary;
  const facts = [
    [data.unit, whole(scores.items)],
    ["clusters", whole(scores.clusters)],
    ["with several members", whole(scores.clusters - scores.singletons)],
    ["in the largest", whole(scores.largest_cluster)],
  ];
  if (data.truth) {
    facts.push(
      ["ARI", scores.ari.toFixed(3)],
      ["false pairs", whole(scores.false_pairs)],
      ["missed pairs", whole(scores.missed_pairs)],
    );
    if (scores.coverage < 1) facts.push(["have a true label", whole(scores.scored)]);
  }
  byId("title").textContent = data.title;
  document.title = `${data.title} – dcli report`;
  byId("summary").append(...facts.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))));
}
