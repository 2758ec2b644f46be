// What is under way: the upgrade, rollouts, and why the model has not settled.

import { badge, bar, byId, clock, entityLink, h, reconcile } from "./dom.js";
import { worstFirst } from "./model.js";

const MOST_SHOWN = 30;
const LINKED_KINDS = ["application", "unit", "machine"];
const ROLLOUT_TONES = { running: "busy", paused: "warn", undoing: "bad", undone: "bad" };

export async function readPending(connection, version) {
  const [{ chains }, { rollouts }, upgrade] = await Promise.all([
    connection.call("Geas.Why"),
    connection.call("Geas.Rollouts"),
    connection.call("Upgrades.Progress", { version }),
  ]);
  return { chains, rollouts, upgrade: { ...upgrade, version } };
}

function drawLink(link, index) {
  const { kind, name, reason, since, remedy } = link;
  const subject = `${kind} ${name}`;
  return h("li", {},
    index > 0 && h("span.quiet", {}, "because "),
    LINKED_KINDS.includes(kind) ? entityLink("a", kind, name, {}, subject) : subject,
    ` ${reason} `,
    since && h("span.quiet", {}, "since ", clock(since)),
    link["last-error"] && h("pre", {}, link["last-error"]),
    link["next-try"] && h("p.quiet", {}, "Next try at ", clock(link["next-try"])),
    remedy && h("p", {}, h("span.quiet", {}, "To unblock it: "), h("code", {}, remedy)),
  );
}

function drawRollout({ application, state, from, to, changed, units, waiting, failure }) {
  const tone = ROLLOUT_TONES[state];
  return h("div.card.rollout", {},
    entityLink("a.line", "application", application, {},
      h("strong", {}, application),
      h(`span.badge.${tone}`, {}, state),
    ),
    h("p.quiet", {}, `Change ${from} → ${to} · ${changed} of ${units} units`),
    bar([[tone, changed], ["rest", units - changed]]),
    h("p", {}, failure ?? (waiting && `It ${waiting}`)),
  );
}

function drawUpgrade({ version, outcome, message, laggards = [] }) {
  const tone = outcome === "running" ? "busy" : "bad";
  return h("div.card", {},
    h("p.line", {}, h("strong", {}, version), h(`span.badge.${tone}`, {}, outcome)),
    h("p", {}, message),
    laggards.map(({ machine, reason }) => h("p.quiet", {}, `machine ${machine} ${reason}`)),
  );
}

const DRAWERS = {
  heading: (text) => h("h2", {}, text),
  note: (text) => h("p.quiet", {}, text),
  settled: () =>
    h("div.card.settled.good", {}, h("strong", {}, "Settled"), h("p.quiet", {}, "Nothing is pending.")),
  chain: (chain) => h("ol.card.chain", {}, chain.map(drawLink)),
  rollout: drawRollout,
  upgrade: drawUpgrade,
  unit: ({ name, status, message }) =>
    entityLink("a.card", "unit", name, {},
      h("span.line", {}, h("strong", {}, name), badge(status)),
      h("p.quiet", {}, message),
    ),
};

export function section(heading, kind, items) {
  if (items.length === 0) return [];
  const blocks = items.slice(0, MOST_SHOWN).map((item) => [kind, item]);
  if (items.length > MOST_SHOWN)
    blocks.push(["note", `${heading}: ${items.length - MOST_SHOWN} more are not shown.`]);
  return [["heading", heading], ...blocks];
}

export function drawBlocks(parent, blocks) {
  reconcile(parent, blocks, ([kind, item]) => DRAWERS[kind](item));
}

export function drawPending({ model, pending }) {
  if (!pending) return drawBlocks(byId("pending"), []);
  const { chains, rollouts, upgrade } = pending;
  const troubled = model.units.filter(({ tone }) => tone === "bad" || tone === "warn");
  drawBlocks(byId("pending"), [
    ...(chains.length ? [] : [["settled"]]),
    ...section("Upgrade", "upgrade", upgrade.outcome === "done" ? [] : [upgrade]),
    ...section("Rollouts", "rollout", rollouts.filter(({ state }) => state in ROLLOUT_TONES)),
    ...section("Why it has not settled", "chain", chains),
    ...section("Needs attention", "unit", worstFirst(troubled)),
  ]);
}
