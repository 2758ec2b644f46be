// Applications and relations. The browser's own scrolling pans it, by touch and keyboard too.

import { badge, bar, byId, counted, entityLink, h, reconcile } from "./dom.js";
import { matches, worstFirst } from "./model.js";

const CARD = { width: 208, height: 112 };
const MARGIN = 28;
const ZOOM = { least: 0.05, most: 2.5, step: 1.3 };
// The whole graph is shown if its names can still be read, and below `detailed` only they are.
const FIT = { least: 0.15, detailed: 0.5, most: 1.5, otherwise: 0.3 };

const policy = window.trustedTypes?.createPolicy("layout", {
  createScriptURL: () => "/dashboard/layout.js",
});
export const startLayoutWorker = () =>
  new Worker(policy?.createScriptURL("") ?? "/dashboard/layout.js");
const worker = startLayoutWorker();
const viewport = byId("viewport");

let layout = { nodes: new Map(), edges: [], width: 0, height: 0 };
let askedShape = "";
let laying = false;
let latest = null;
let zoom = 1;
let chosenZoom = null;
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
  worker.postMessage({ names, edges, size: CARD, aspect });
}

worker.onmessage = ({ data }) => {
  [laying, layout] = [false, data];
  applyZoom();
  drawGraph(latest);
};

function fittingZoom() {
  const across = (viewport.offsetWidth - 2 * MARGIN - 4) / layout.width;
  const down = (viewport.offsetHeight - 2 * MARGIN - 4) / layout.height;
  return Math.min(across, down, FIT.most);
}

function applyZoom() {
  if (viewport.offsetWidth === 0) return;
  const before = zoom;
  const middleX = viewport.scrollLeft + viewport.clientWidth / 2;
  const middleY = viewport.scrollTop + viewport.clientHeight / 2;
  zoom = chosenZoom ?? (fittingZoom() >= FIT.least ? fittingZoom() : FIT.otherwise);
  byId("canvas").classList.toggle("distant", zoom < FIT.detailed);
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
  chosenZoom = null;
}

byId("zoom-in").onclick = () => chooseZoom(zoom * ZOOM.step);
byId("zoom-out").onclick = () => chooseZoom(zoom / ZOOM.step);
byId("zoom-fit").onclick = () => chooseZoom(fittingZoom());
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

function drawNode({ name, tone, status, message, charm, units, tally, at, state }) {
  const style = {
    left: `${at.x - CARD.width / 2}px`,
    top: `${at.y - CARD.height / 2}px`,
    width: `${CARD.width}px`,
    height: `${CARD.height}px`,
  };
  const attributes = { style, draggable: "false", title: `${name} (${charm}): ${status}` };
  return entityLink(`a.node.${tone}.${state}`, "application", name, attributes,
    h("strong", {}, name),
    h("span.line", {}, badge(status), h("span.quiet", {}, counted(units, "unit"))),
    h("span.message", { title: message }, message),
    bar(tally),
  );
}

// Once for each new choice, so that the user can then pan away.
function reveal({ filter, selected }) {
  const sought = JSON.stringify([filter, selected]);
  const node = viewport.querySelector(".node.selected") ?? (filter && viewport.querySelector(".node.plain"));
  if (node && sought !== revealed) node.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (layout.nodes.size > 0) revealed = sought;
}

// Gives the number of applications that match the filter.
export function drawGraph(scene) {
  const { model, filter, selected } = (latest = scene);
  askForLayout(model);

  const nodes = new Map();
  for (const application of model.applications) {
    const at = layout.nodes.get(nodeId(application.name));
    let state = matches(application, filter) ? "plain" : "faded";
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
  return model.applications.filter((application) => matches(application, filter)).length;
}
