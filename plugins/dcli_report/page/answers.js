// A person's decisions about pairs. They live in this page alone until they are exported.
const pairKey = ([left, right]) => `${Math.min(left, right)},${Math.max(left, right)}`;
const answers = new Map(data.links.map(([left, right, same]) => [pairKey([left, right]), same]));
const undone = [];
let unsaved = false;

function setAnswer(key, same) {
  if (same === undefined) answers.delete(key);
  else answers.set(key, same);
  unsaved = true;
  showAnswers();
}

function answer(pair, same) {
  const key = pairKey(pair);
  undone.push([key, answers.get(key)]);
  setAnswer(key, same);
}

/** Take back the last answer, and return its pair's key. */
function undo() {
  const last = undone.pop();
  if (last) setAnswer(...last);
  return last?.[0];
}

function answerButton(pair, same, label) {
  const key = pairKey(pair);
  const attributes = {
    class: same ? "accept" : "reject",
    "data-pair": key,
    "aria-pressed": answers.get(key) === same,
    onclick: () => answer(pair, answers.get(key) === same ? undefined : same),
  };
  return html("button", attributes, label);
}

function showAnswers() {
  for (const button of document.querySelectorAll("[data-pair]")) {
    button.setAttribute("aria-pressed", answers.get(button.dataset.pair) === button.classList.contains("accept"));
  }
  byId("progress").textContent = counted(answers.size, "answers");
  byId("export").disabled = !answers.size;
}

function exportLinks() {
  if (!answers.size) return;
  const cell = (text) => (/^\s|[",;|\t\r\n]|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const lines = [...answers].map(([key, same]) => `${key.split(",").map((item) => cell(data.ids[item]))},${same}\n`);
  const href = URL.createObjectURL(new Blob(["left,right,same\n", ...lines], { type: "text/csv" }));
  html("a", { href, download: "links.csv" }).click();
  unsaved = false;
}

addEventListener("beforeunload", (event) => {
  if (unsaved && answers.size) event.preventDefault();
});
