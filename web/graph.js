// Applications and relations. The browser's own scrolling pans it, by touch and keyboard too.

import { badge, bar, byId, counted, entityLink, h, reconcile } from "./dom.js";
import { matches, worstFirst } from "./model.js";

const CARD = { width: 208, height: 112 };
const MARGIN = 28;
const ZOOM = { least: 0.05, most: 2.5, step: 1.3 };
// Text keeps its size on the screen, so a card holds less as it shrinks. The least zoom for each:
const DETAIL = { full: 0.75, brief: 0.45, named: 0.3, blank: 0 };
const FIT_MOST = 1.5;
const NO_LAYOUT = { nodes: new Map(), edges: [], width: 0, height: 0 };

const policy = window.trustedTypes?.createPolicy("layout", {
  createScriptURL: () => "/dashboard/layout.js",
});
export const startLayoutWorker = () =>
  new Worker(policy?.createScriptURL("") ?? "/dashboard/layout.js");
const viewport = byId("viewport");

let worker = null;
let layout = NO_LAYOUT;
let askedShape = "";
let laying = false;
let latest = null;
let zoom = 1;
// A number that the user chose; or null, to fit the graph without going below `leastFit`.
let chosenZoom = null;
let leastFit = DETAIL.named;
let revealed = "";

// Application names such as "constructor" would confuse dagre, which keeps them in objects.
const nodeId = (name) => `:${name}`;

function askForLayout(model) {
  const names = model.applications.map(({ name }) => nodeId(name));
  const edges = model.relations
    .map(({ ends }) => ends.map((end) => nodeId(end.application)))
    .filter((ends) => ends.length === 2 && ends.every((name) => names.includes(name)));
  const shape = JSON.stringify([names, edges]);
  if (laying || shape === askedShape) return;
  [laying, askedShape] = [true, shape];
  const aspect = viewport.clientWidth / viewport.clientHeight || 1;
  worker ??= Object.assign(startLayoutWorker(), { onmessage: onLayout, onerror: onWorkerFailed });
  worker.postMessage({ names, edges, size: CARD, aspect });
}

function onLayout({ data }) {
  [laying, layout] = [false, data];
  applyZoom();
  drawGraph(latest);
}

// Its files could not be fetched, as during a failover. The next drawing starts another.
function onWorkerFailed() {
  worker.terminate();
  [worker, laying, askedShape] = [null, false, ""];
}

function fittingZoom() {
  const across = (viewport.offsetWidth - 2 * MARGIN - 4) / layout.width;
  const down = (viewport.offsetHeight - 2 * MARGIN - 4) / layout.height;
  return Math.min(across, down, FIT_MOST);
}

function applyZoom() {
  if (viewport.offsetWidth === 0) return;
  const before = zoom;
  const middleX = viewport.scrollLeft + viewport.clientWidth / 2;
  const middleY = viewport.scrollTop + viewport.clientHeight / 2;
  zoom = chosenZoom ?? Math.max(fittingZoom(), leastFit);
  byId("canvas").className = Object.keys(DETAIL).find((name) => zoom >= DETAIL[name]);
  byId("canvas").style.setProperty("--zoom", Math.min(Math.max(zoom, DETAIL.named), 1));
  byId("canvas").style.transform = `scale(${zoom})`;
  byId("extent").style.width = `${layout.width * zoom}px`;
  byId("extent").style.height = `${layout.height * zoom}px`;
  if (chosenZoom === null) return;
  viewport.scrollLeft = (middleX * zoom) / before - viewport.clientWidth / 2;
  viewport.scrollTop = (middleY * zoom) / before - viewport.clientHeight / 2;
}

function chooseZoom(value) {
  chosenZoom = Math.min(Math.max(value, ZOOM.least), ZOOM.most);
  applyZoom();
}

export function resetZoom() {
  [chosenZoom, leastFit] = [null, DETAIL.named];
}

byId("zoom-in").onclick = () => chooseZoom(zoom * ZOOM.step);
byId("zoom-out").onclick = () => chooseZoom(zoom / ZOOM.step);
byId("zoom-fit").onclick = () => {
  [chosenZoom, leastFit] = [null, ZOOM.least];
  applyZoom();
};
new ResizeObserver(() => requestAnimationFrame(applyZoom)).observe(byId("applications"));
viewport.onpointermove = (event) => {
  if (event.pointerType === "mouse" && event.buttons === 1)
    viewport.scrollBy(-event.movementX, -event.movementY);
};

function curve({ from, to, bends }) {
  const [start, end] = [layout.nodes.get(from), layout.nodes.get(to)];
  const reach = (Math.sign(end.x - start.x) * CARD.width) / 2;
  const points = [
    { x: start.x + reach, y: start.y },
    ...(bends.length > 1 ? bends : []),
    { x: end.x - reach, y: end.y },
  ];
  const pieces = points.slice(1).map(({ x, y }, i) => {
    const middle = (points[i].x + x) / 2;
    return `C${middle},${points[i].y} ${middle},${y} ${x},${y}`;
  });
  return `M${points[0].x},${points[0].y}${pieces.join("")}`;
}

function drawEdge({ path, tone, state, long }) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", "path");
  element.setAttribute("d", path);
  element.setAttribute("class", `${tone} ${state} ${long ? "long" : "short"}`);
  return element;
}

function drawNode({ name, tone, status, message, charm, url, units, tally, at, state }) {
  const style = {
    left: `${at.x - CARD.width / 2}px`,
    top: `${at.y - CARD.height / 2}px`,
    width: `${CARD.width}px`,
    height: `${CARD.height}px`,
  };
  const attributes = { style, draggable: "false", title: `${name} (${url ?? charm}): ${status}` };
  return entityLink(`a.node.${tone}.${state}`, "application", name, attributes,
    h("strong", {}, name),
    h("span.line", {}, badge(status), h("span.quiet", {}, url ? "SAAS" : counted(units, "unit"))),
    h("span.message", { title: message }, message),
    bar(tally),
  );
}

// Not scrollIntoView, which on a phone would also scroll the page away from the details.
function panTo(node) {
  const [inner, outer] = [node, viewport].map((element) => element.getBoundingClientRect());
  const outside = (start, end) =>
    Math.min(inner[start] - MARGIN - outer[start], 0) || Math.max(inner[end] + MARGIN - outer[end], 0);
  viewport.scrollBy(outside("left", "right"), outside("top", "bottom"));
}

// Once for each new choice, so that the user can then pan away.
function reveal({ filter, selected }) {
  const sought = JSON.stringify([filter, selected]);
  const node = viewport.querySelector(".node.selected") ?? (filter && viewport.querySelector(".node.plain"));
  if (node && sought !== revealed) panTo(node);
  if (layout.nodes.size > 0) revealed = sought;
}

// Gives the number of applications that match the filter.
export function drawGraph(scene) {
  const { model, filter, selected } = (latest = scene);
  if (model.applications.length === 0) {
    [layout, askedShape] = [NO_LAYOUT, ""];
    applyZoom();
  } else {
    askForLayout(model);
  }

  const matching = (application) =>
    matches(application, filter) ||
    model.unitsOf.get(application.name)?.some((unit) => matches(unit, filter));
  const nodes = new Map();
  for (const application of model.applications) {
    const at = layout.nodes.get(nodeId(application.name));
    let state = matching(application) ? "plain" : "faded";
    if (selected === `application:${application.name}`) state = "selected";
    if (at) nodes.set(nodeId(application.name), { ...application, at, state });
  }
  const edges = [];
  for (const edge of layout.edges) {
    const ends = [nodes.get(edge.from), nodes.get(edge.to)];
    if (ends.includes(undefined)) continue;
    const state = ["selected", "faded"].find((name) => ends.some((end) => end.state === name));
    const { tone } = worstFirst(ends)[0];
    edges.push({ path: curve(edge), tone, state: state ?? "plain", long: edge.long });
  }
  reconcile(byId("nodes"), [...nodes.values()], drawNode);
  reconcile(byId("edges"), edges, drawEdge);
  reveal(scene);
  return model.applications.filter(matching).length;
}
