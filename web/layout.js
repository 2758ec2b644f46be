// A worker that places the graph, so that a large one does not stall the page.

const policy = self.trustedTypes?.createPolicy("layout", {
  createScriptURL: () => "/dashboard/dagre.min.js",
});
self.window = self; // dagre looks for it
importScripts(policy?.createScriptURL("") ?? "/dashboard/dagre.min.js");

const GAP = 32;
// A larger graph, laid out in one piece, is a strip many screens long.
const MOST_IN_ONE_PIECE = 40;
const MOST_IN_A_GROUP = 12;

function layOut(names, edges, size) {
  const graph = new dagre.graphlib.Graph().setGraph({ rankdir: "LR", nodesep: GAP, ranksep: 64 });
  for (const name of names) graph.setNode(name, { ...size });
  for (const [from, to] of edges)
    if (graph.hasNode(from) && graph.hasNode(to)) graph.setEdge(from, to, {});
  dagre.layout(graph);

  // dagre's own size leaves out edges that go round.
  const points = graph.edges().flatMap((edge) => graph.edge(edge).points);
  const height = Math.max(graph.graph().height, ...points.map((point) => point.y));
  return { graph, width: graph.graph().width, height };
}

// Joins related applications while there is room. Those that many share, like a monitor, come last.
function groups(names, edges) {
  const room = names.length > MOST_IN_ONE_PIECE ? MOST_IN_A_GROUP : Infinity;
  const groupOf = new Map(names.map((name) => [name, [name]]));
  const degree = new Map(names.map((name) => [name, 0]));
  for (const name of edges.flat()) degree.set(name, degree.get(name) + 1);
  const sharing = ([from, to]) => degree.get(from) + degree.get(to);

  for (const [from, to] of [...edges].sort((a, b) => sharing(a) - sharing(b))) {
    const [one, other] = [groupOf.get(from), groupOf.get(to)];
    if (one === other || one.length + other.length > room) continue;
    one.push(...other);
    for (const name of other) groupOf.set(name, one);
  }
  return groupOf;
}

// dagre would stack unrelated parts in one column, so each is laid out alone and put on shelves.
function arrange({ names, edges, size, aspect }) {
  const groupOf = groups(names, edges);
  const parts = [...new Set(groupOf.values())].map((group) => layOut(group.sort(), edges, size));
  parts.sort((a, b) => b.height - a.height || b.width - a.width);

  const area = parts.reduce((sum, part) => sum + (part.width + GAP) * (part.height + GAP), 0);
  const widest = Math.max(...parts.map((part) => part.width));
  const shelfWidth = Math.max(Math.sqrt(area * aspect) + widest / 2, widest);
  const layout = { nodes: new Map(), edges: [], width: 0, height: 0 };
  let [left, top] = [0, 0];
  for (const { graph, width, height } of parts) {
    if (left + width > shelfWidth) [left, top] = [0, layout.height + GAP];
    const moved = ({ x, y }) => ({ x: x + left, y: y + top });
    for (const name of graph.nodes()) layout.nodes.set(name, moved(graph.node(name)));
    for (const edge of graph.edges()) {
      const bends = graph.edge(edge).points.slice(1, -1).map(moved);
      layout.edges.push({ from: edge.v, to: edge.w, bends });
    }
    layout.width = Math.max(layout.width, left + width);
    layout.height = Math.max(layout.height, top + height);
    left += width + GAP;
  }
  for (const [from, to] of edges)
    if (groupOf.get(from) !== groupOf.get(to)) layout.edges.push({ from, to, bends: [], long: true });
  return layout;
}

self.onmessage = ({ data }) => self.postMessage(arrange(data));
