// What surrounds the views: the models, the title and its state, the tiles and the tabs.

import { bar, byId, clock, counted, h, hrefTo, reconcile } from "./dom.js";
import { tally } from "./model.js";

const named = (name) => (name ? `the model ${name}` : "this model");

// Each state of the follower: its badge's tone and text, and what the notice says.
const STATES = {
  live: { tone: "good", label: "live" },
  connecting: { tone: "idle", label: "connecting" },
  offline: {
    tone: "bad",
    label: "offline",
    notice: ({ failure, heardAt, clustered }) => [
      `Trying again, because ${failure}.`,
      ...(heardAt ? [" This is the model as it was at ", clock(heardAt), "."] : []),
      clustered && " If this member of the cluster stays down, geas dashboard opens another.",
    ],
  },
  denied: {
    tone: "bad",
    label: "no access",
    notice: ({ name }) =>
      `You have no access to ${named(name)}. It will appear if you are granted some.`,
  },
  gone: {
    tone: "idle",
    label: "gone",
    notice: ({ name }) =>
      name
        ? `The model ${name} has been destroyed.`
        : "This controller has no such model. It may have been destroyed.",
  },
  none: {
    tone: "idle",
    label: "no access",
    notice: () => "You have no access to any model. One will appear when you do.",
  },
};

function drawModelLink({ uuid, name, owner, units, current }) {
  return h("a", { href: `#${new URLSearchParams({ model: uuid })}`, "aria-current": current },
    h("strong", {}, name),
    h("span.quiet", {}, `${owner} · ${counted(units, "unit")}`),
  );
}

function drawTile({ label, count, parts }) {
  const troubled = parts[0][1] + parts[1][1];
  return h("div.tile", {},
    h("span.quiet", {}, label),
    h("span.line", {},
      h("strong", {}, count.toLocaleString("en")),
      troubled > 0 && h(`span.badge.${parts[0][1] ? "bad" : "warn"}`, {}, `${troubled} stuck`),
    ),
    bar(parts),
  );
}

function drawState({ state, failure, connection, model }, name) {
  const { tone, label, notice } = STATES[state];
  const facts = { state, name, failure, heardAt: connection?.socket.heardAt };
  facts.clustered = connection?.addresses > 1;
  byId("link").className = `badge ${tone}`;
  // Writing it again would have a screen reader repeat it.
  if (byId("link").textContent !== label) byId("link").textContent = label;
  byId("shell").classList.toggle("stale", state === "offline");
  byId("shell").classList.toggle("vacant", Boolean(notice) && !model.info);
  reconcile(byId("notice"), notice ? [facts] : [], () => h(`p.card.${tone}`, {}, notice(facts)));
}

export function drawFrame({ follower, models, name }, views, view) {
  const { model, uuid } = follower;
  const { cloud, version, life } = model.info ?? {};
  const links = models.map((item) => ({ ...item, current: item.uuid === uuid }));
  const [tabs, tiles] = [[], []];
  for (const [id, { label }] of views) {
    tabs.push({ label, href: hrefTo({ view: id }), current: id === view });
    tiles.push({ label, count: model[id].length, parts: tally(model[id]) });
    byId(id).hidden = id !== view;
  }
  document.title = name ? `${name} · Geas` : "Geas";
  byId("title").textContent = name ?? "No model";
  byId("subtitle").textContent = [life && life !== "alive" && "being destroyed", cloud, version]
    .filter(Boolean)
    .join(" · ");
  drawState(follower, name);
  reconcile(byId("models"), links, drawModelLink);
  reconcile(byId("tiles"), tiles, drawTile);
  reconcile(byId("tabs"), tabs, ({ label, href, current }) =>
    h("a", { href, "aria-current": current }, label),
  );
}
