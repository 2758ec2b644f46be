// What is under way: the upgrade, rollouts, and why the model has not settled.

import { badge, bar, byId, clock, counted, entityLink, h, reconcile } from "./dom.js";
import { isTroubled, worstFirst } from "./model.js";

const MOST_SHOWN = 30;
const LINKED_KINDS = ["application", "unit", "machine"];
// An ended rollout is listed for this long. After that, its application's details have it.
const RECENT_MS = 60 * 60 * 1000;
const ROLLOUT_TONES = {
  running: "busy",
  paused: "warn",
  undoing: "bad",
  undone: "warn",
  completed: "good",
};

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
    link["next-try"] &&
      h("p.quiet", {}, link.deadline ? "Times out at " : "Next try at ", clock(link["next-try"])),
    remedy && h("p", {}, h("span.quiet", {}, "To unblock it: "), h("code", {}, remedy)),
    link["remedy-note"] && h("p.quiet", {}, `(${link["remedy-note"]})`),
  );
}

// `changed` includes the units that are still `changing`.
function rolloutProgress({ state, units, changed, changing, waiting }) {
  if (state === "undoing") return h("p", {}, "The changed units are going back.");
  const done = changed - changing;
  const batch = changing > 0 && `, and ${changing} in this batch`;
  return [
    h("p", {}, `${done} of ${counted(units, "unit")} done`, batch),
    bar([["good", done], [ROLLOUT_TONES[state], changing], ["rest", units - changed]]),
    waiting && h("p.quiet", {}, `It ${waiting}`),
  ];
}

function drawRollout(rollout) {
  const { application, state, from, to, started, ended, failure } = rollout;
  const when = ended ? ["ended at ", clock(ended)] : ["began at ", clock(started)];
  return h("div.card.rollout", {},
    entityLink("a.line", "application", application, {},
      h("strong", {}, application),
      h(`span.badge.${ROLLOUT_TONES[state] ?? "idle"}`, {}, state),
    ),
    h("p.quiet", {}, `Change ${from} → ${to} · `, when),
    !ended && rolloutProgress(rollout),
    failure && h("p", {}, h("span.quiet", {}, "The cause, at the time: "), failure),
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

const hasFailed = (chain) => chain.some((link) => link["last-error"]);

export const whySection = (chains) =>
  section("Why it has not settled", "chain", [...chains].sort((a, b) => hasFailed(b) - hasFailed(a)));

export function drawBlocks(parent, blocks) {
  reconcile(parent, blocks, ([kind, item]) => DRAWERS[kind](item));
}

export function drawPending({ model, follower: { pending }, selected }) {
  if (!pending || selected) return drawBlocks(byId("pending"), []);
  const { chains, rollouts, upgrade } = pending;
  const recent = rollouts.filter(({ ended }) => ended && Date.now() - new Date(ended) < RECENT_MS);
  drawBlocks(byId("pending"), [
    ...(chains.length ? [] : [["settled"]]),
    ...whySection(chains),
    ...section("Upgrade", "upgrade", upgrade.outcome === "done" ? [] : [upgrade]),
    ...section("Rollouts", "rollout", rollouts.filter(({ ended }) => !ended)),
    ...section("Needs attention", "unit", worstFirst(model.units.filter(isTroubled))),
    ...section("Recent rollouts", "rollout", recent),
  ]);
}
