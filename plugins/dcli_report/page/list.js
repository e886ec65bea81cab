// The tabs, the search and the keyboard. Only the cards that have been scrolled to exist.
const PAGE = 25;
const list = byId("list");
const search = byId("search");

function clusterEntries() {
  const doubt = new Map();
  data.questions.forEach(({ members: [item], together }, rank) => together && doubt.set(data.clusters[item], rank));
  const rank = ({ cluster }) => doubt.get(cluster) ?? data.questions.length;
  const entries = members.map((items, cluster) => ({ cluster, members: items }));
  return entries.sort((a, b) => rank(a) - rank(b) || b.members.length - a.members.length);
}

const views = {
  questions: {
    name: "Questions",
    entries: data.questions,
    card: questionCard,
    about: "Are these the same? The answers that would change most come first.",
  },
  clusters: { name: "Clusters", entries: clusterEntries(), card: clusterCard, about: "Doubtful ones first, then by size." },
};
if (data.errors) {
  views.errors = { name: "Errors", entries: data.errors, card: errorCard, about: "Most wrong pairs first." };
}

let view, found, current;
let terms = [];
const texts = [];

function textOf(item) {
  texts[item] ??= folded(
    [
      data.ids[item],
      `#${data.numbers[data.clusters[item]]}#`,
      data.names?.[data.clusters[item]] ?? "",
      ...[...data.origins, ...data.fields, ...data.samples].map(([, cells]) => cells[item]),
    ].join("\n"),
  );
  return texts[item];
}

const matches = (item) => terms.every((term) => textOf(item).includes(term));

/** Fold the search texts while the page is idle, so that the first search is as quick as the rest. */
function prepareSearch(start = 0) {
  const stop = Math.min(start + 2000, data.ids.length);
  for (let item = start; item < stop; item++) textOf(item);
  if (stop < data.ids.length) setTimeout(prepareSearch, 0, stop);
}

function show(key) {
  view = key;
  terms = folded(search.value).split(/\s+/).filter(Boolean).map((term) => (/^#\d+$/.test(term) ? `${term}#` : term));
  for (const [name, { entries, count, tab }] of Object.entries(views)) {
    const hits = terms.length ? entries.filter((entry) => entry.members.some(matches)) : entries;
    count.textContent = whole(hits.length);
    tab.setAttribute("aria-selected", name === view);
    if (name === view) found = hits;
  }
  byId("about").textContent = found.length ? views[view].about : `No ${view}${terms.length ? " match" : ""}.`;
  byId("keys").hidden = view !== "questions";
  list.replaceChildren();
  addCards();
  select(0, false);
}

function addCards() {
  const start = list.childElementCount;
  found.slice(start, start + PAGE).forEach((entry, offset) => {
    const element = views[view].card(entry, matches);
    element.addEventListener("focusin", () => select(start + offset, false));
    list.append(element);
  });
  byId("more").hidden = list.childElementCount === found.length;
}

function select(place, reveal = true) {
  list.children[current]?.classList.remove("current");
  current = Math.max(0, Math.min(place, found.length - 1));
  while (found.length && current >= list.childElementCount) addCards();
  const element = list.children[current];
  element?.classList.add("current");
  if (!reveal) return;
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: "nearest" });
}

function openCluster(cluster) {
  search.value = `#${data.numbers[cluster]}`;
  show("clusters");
  select(0);
}

function decide(same) {
  if (view !== "questions" || !found.length) return;
  answer(found[current].members, same);
  select(current + 1);
}

function stepBack() {
  const key = undo();
  const place = view === "questions" ? found.findIndex((entry) => pairKey(entry.members) === key) : -1;
  if (place >= 0) select(place);
}

const KEYS = {
  a: () => decide(true),
  y: () => decide(true),
  r: () => decide(false),
  n: () => decide(false),
  u: stepBack,
  j: () => select(current + 1),
  k: () => select(current - 1),
  arrowdown: () => select(current + 1),
  arrowup: () => select(current - 1),
  e: exportLinks,
  "/": () => search.focus(),
};

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === search) {
    if (event.key === "Enter" || event.key === "Escape") search.blur();
  } else if (Object.hasOwn(KEYS, event.key.toLowerCase())) {
    event.preventDefault();
    KEYS[event.key.toLowerCase()]();
  }
});

for (const [key, one] of Object.entries(views)) {
  one.count = html("span", { class: "faint" });
  one.tab = html("button", { role: "tab", id: `tab-${key}`, onclick: () => show(key) }, `${one.name} `, one.count);
  byId("tabs").append(one.tab);
}
search.addEventListener("input", () => show(view));
byId("export").addEventListener("click", exportLinks);
byId("more").addEventListener("click", addCards);
new IntersectionObserver(([end]) => end.isIntersecting && addCards(), { rootMargin: "600px" }).observe(byId("more"));

showSummary();
showFigures();
showAnswers();
show(data.questions.length ? "questions" : "clusters");
setTimeout(prepareSearch);
