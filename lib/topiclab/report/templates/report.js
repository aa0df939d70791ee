// Users' text reaches the page only as text nodes, never as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const topics = data.topics;
const index = new Map(data.index);
const $ = (id) => document.getElementById(id);
const percent = (share) => `${+(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
const score = (value) => value?.toFixed(2) ?? "not known";
let chosen = 0; // like every k here, a place in `topics`, and not a topic's number

function make(tag, attributes = {}, ...children) {
  const drawn = ["g", "circle", "text", "title"].includes(tag);
  const node = drawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") node.onclick = value;
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

function rankedWords(topic, weight) {
  const relevance = ([, inTopic, overall]) => Math.log(inTopic) - (1 - weight) * Math.log(overall);
  return [...topic.words].sort((a, b) => relevance(b) - relevance(a)).slice(0, 15);
}

const label = (k) => topics[k].name || rankedWords(topics[k], 1).slice(0, 4).map(([word]) => word).join(", ");

// Each topic's share of the searched word, or else of the corpus.
function sizes() {
  const found = index.get($("search").value.trim().toLowerCase().normalize("NFKC"));
  return found ? new Map(found) : new Map(topics.map((topic, k) => [k, topic.share]));
}

// Nudge points until their numbers can be read.
function apart(points, gap = Math.min(17, 200 / Math.sqrt(points.length))) {
  for (let round = 0; round < 20; round++) {
    points.forEach((a, i) => points.slice(0, i).forEach((b) => {
      const dx = a[0] - b[0] || 0.1, dy = a[1] - b[1], push = (gap / Math.hypot(dx, dy) - 1) / 2;
      if (push > 0) [a[0], a[1], b[0], b[1]] = [a[0] + push * dx, a[1] + push * dy, b[0] - push * dx, b[1] - push * dy];
    }));
  }
  return points;
}

function drawMap() {
  const shares = sizes();
  const [xs, ys] = [0, 1].map((axis) => topics.map((topic) => topic.place[axis]));
  const middle = (values) => (Math.min(...values) + Math.max(...values)) / 2;
  const span = (values) => Math.max(...values) - Math.min(...values) || 1;
  const scale = Math.min(370 / span(xs), 250 / span(ys));
  const order = topics.map((_, k) => k).sort((a, b) => (shares.get(b) || 0) - (shares.get(a) || 0));
  const places = apart(topics.map((_, k) => [230 + scale * (xs[k] - middle(xs)), 165 - scale * (ys[k] - middle(ys))]));
  $("map").replaceChildren(...order.map((k) => {
    const [x, y] = places[k];
    return make("g", { class: k === chosen ? "chosen" : "", onclick: () => choose(k) },
      make("title", {}, `${topics[k].number}: ${label(k)}`),
      make("circle", { cx: x, cy: y, r: 3 + 55 * Math.sqrt(shares.get(k) || 0), fill: `${topics[k].colour}77` }),
      make("text", { x, y: y + 4, "text-anchor": "middle" }, `${topics[k].number}`));
  }));
}

function drawList() {
  $("list").replaceChildren(...[...sizes()].map(([k, share]) =>
    make("button", { class: k === chosen ? "chosen" : "", style: `border-color:${topics[k].colour}`, onclick: () => choose(k) },
      make("b", {}, `${topics[k].number} `), label(k),
      make("span", { class: "quiet" }, ` ${percent(share)}${topics[k].flags.length ? " ⚠\u00a0weak" : ""}`))));
}

function search() {
  const typed = $("search").value.trim().toLowerCase().normalize("NFKC");
  const similar = typed ? data.index.filter(([word]) => word.startsWith(typed)).slice(0, 8) : [];
  $("suggestions").replaceChildren(...similar.map(([word]) => make("option", { value: word })));
  $("found").textContent = !typed ? "Area is a topic's share of the text. Near topics use similar words."
    : index.has(typed) ? `How the uses of “${typed}” divide among the topics.` : `“${typed}” is not among the model's common words.`;
  choose(index.get(typed)?.[0]?.[0] ?? chosen);
}

function bar(name, layers, note = "") {
  const fills = layers.map(([width, colour]) => make("div", { style: `width:${width}%;background:${colour}` }));
  return make("div", { class: "bar" }, make("span", {}, name),
    make("div", { class: "track" }, ...fills, make("span", { style: `left:${layers[0][0]}%` }, note)));
}

function drawWords() {
  const topic = topics[chosen], words = rankedWords(topic, +$("relevance").value);
  const most = Math.max(...words.map(([, , overall]) => overall));
  $("weight").textContent = $("relevance").value;
  $("words").replaceChildren(...words.map(([word, inTopic, overall]) =>
    bar(word, [[100 * overall / most, "#dde2ea"], [Math.min(100, 100 * inTopic * topic.share / most), topic.colour]])));
}

function drawTrend() {
  const trend = data.trends[$("by").value];
  $("trends").hidden = !trend;
  if (!trend) return;
  const shares = trend.shares[chosen], top = Math.max(...shares) || 1, colour = topics[chosen].colour;
  const rows = trend.groups.map((group, i) => bar(group, [[52 * shares[i] / top, colour]], `${percent(shares[i])} (n = ${trend.sizes[i]})`));
  $("trend").replaceChildren(...rows);
}

function drawDocuments() {
  $("documents").replaceChildren(...topics[chosen].documents.map((doc) =>
    make("article", {},
      make("p", { class: "quiet" }, [`${percent(doc.share)} this topic`, ...doc.about].join(" · ")),
      make("p", { dir: "auto" }, ...doc.pieces.map(([text, k]) => k === null ? text
        : make("mark", { class: k === chosen ? "own" : "", title: `topic ${topics[k].number}`, style: `background:${topics[k].colour}44` }, text))))));
}

function choose(k) {
  chosen = k;
  const topic = topics[k];
  $("name").textContent = `Topic ${topic.number}: ${label(k)}`;
  $("scores").textContent = `${percent(topic.share)} of the text · coherence ${score(topic.coherence)} · stability ${score(topic.stability)}`;
  $("flags").hidden = !topic.flags.length;
  $("flags").textContent = `Treat with care: ${topic.flags.join("; ")}.`;
  const focused = document.activeElement?.parentNode === $("list"), scrolled = $("list").scrollTop;
  [drawMap, drawList, drawWords, drawTrend, drawDocuments].forEach((draw) => draw());
  $("list").scrollTop = scrolled;
  if (focused) $("list").querySelector(".chosen")?.focus({ preventScroll: true });
}

$("by").append(...data.trends.map((trend, i) => make("option", { value: i }, trend.name)));
$("by").onchange = drawTrend;
$("relevance").oninput = drawWords;
$("search").oninput = search;
search();
