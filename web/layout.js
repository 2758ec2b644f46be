// A worker that places the graph, so that a large one does not stall the page.

const policy = self.trustedTypes?.createPolicy("layout", {
  createScriptURL: () => "/dashboard/dagre.min.js",
});
self.window = self; // dagre looks for it
importScripts(policy?.createScriptURL("") ?? "/dashboard/dagre.min.js");

const GAP = 32;

function layOut(names, edges, size) {
  const graph = new dagre.graphlib.Graph().setGraph({ rankdir: "LR", nodesep: GAP, ranksep: 64 });
  for (const name of names) graph.setNode(name, { ...size });
  for (const [from, to] of edges) if (graph.hasNode(from)) graph.setEdge(from, to, {});
  dagre.layout(graph);

  // dagre's own size leaves out edges that go round.
  const points = graph.edges().flatMap((edge) => graph.edge(edge).points);
  const height = Math.max(graph.graph().height, ...points.map((point) => point.y));
  return { graph, width: graph.graph().width, height };
}

// dagre would stack unrelated parts in one column, so each is laid out alone and put on shelves.
function arrange({ names, edges, size, aspect }) {
  const whole = new dagre.graphlib.Graph();
  for (const name of names) whole.setNode(name);
  for (const [from, to] of edges) whole.setEdge(from, to);
  const parts = dagre.graphlib.alg.components(whole).map((part) => layOut(part.sort(), edges, size));
  parts.sort((a, b) => b.height - a.height || b.width - a.width);

  const area = parts.reduce((sum, part) => sum + (part.width + GAP) * (part.height + GAP), 0);
  const shelfWidth = Math.max(Math.sqrt(area * aspect), ...parts.map((part) => part.width));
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
  return layout;
}

self.onmessage = ({ data }) => self.postMessage(arrange(data));
