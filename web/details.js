// One application, unit or machine: its facts, reasons, history and log.

import { persist, readLog } from "./api.js";
import { badge, byId, clock, entityLink, h, hrefTo, reconcile } from "./dom.js";
import { worstFirst } from "./model.js";
import { drawBlocks, section } from "./pending.js";
import { brief, unitChip } from "./units.js";

const HISTORY_ENTRIES = 20;
const LOG_LINES = 300;
const MOST_CHIPS = 100;
const LOG_TONES = { WARNING: "warn", ERROR: "bad", CRITICAL: "bad" };
const FACTS = {
  charm: "Charm",
  version: "Version",
  agent: "Agent",
  machine: "Machine",
  address: "Address",
  ports: "Ports",
  base: "Base",
  instance: "Instance",
  exposed: "Exposed",
  life: "Life",
};

// `selected` is "unit:web/0".
function parse(selected) {
  const [kind, name = ""] = selected.split(":");
  return { kind, name, tag: `${kind}-${name.replaceAll("/", "-")}` };
}

function drawFacts({ kind, name, entity, units, relations, close }) {
  const facts = Object.entries(FACTS).filter(([key]) => entity?.[key]);
  return h("div", {},
    h("p.line", {}, h("span.quiet", {}, kind), h("a", { href: close }, "Close")),
    h("div.line", {}, h("h1", {}, name), entity && badge(entity.status)),
    h("p", {}, entity ? entity.message : "It is not in this model."),
    h("dl", {}, facts.flatMap(([key, label]) => [
      h("dt", {}, label),
      h("dd", {}, entity[key] === true ? "yes" : entity[key]),
    ])),
    units.length > 0 && h("h2", {}, "Units"),
    h("div.chips", {}, units.slice(0, MOST_CHIPS).map(unitChip)),
    units.length > MOST_CHIPS && h("p.quiet", {}, "The Units view has the rest."),
    relations.length > 0 && h("h2", {}, "Relations"),
    relations.map(({ ends }) => {
      const other = ends.find((end) => end.application !== name) ?? ends[0];
      return h("p.line", {},
        entityLink("a", "application", other.application, {}, `${other.application}:${other.name}`),
        h("span.quiet", {}, ends.length === 1 ? "peer" : other.interface),
      );
    }),
  );
}

export function drawDetails({ model, selected }) {
  const { kind, name } = parse(selected);
  const units = { application: model.unitsOf, machine: model.unitsOn }[kind]?.get?.(name) ?? [];
  const relations = model.relations.filter(({ ends }) =>
    ends.some((end) => selected === `application:${end.application}`),
  );
  const entity = model.find(kind, name);
  const close = hrefTo({ show: undefined });
  const facts = { kind, name, entity, units: worstFirst(units).map(brief), relations, close };
  reconcile(byId("facts"), [facts], drawFacts);
}

const drawEntry = ({ since, status, info }) =>
  h("li", {}, since ? clock(since) : h("span", {}), h("span", {}, status && badge(status), " ", info));

// A failure is shown in place of the history: the entity may have gone meanwhile.
export async function refreshDetails(connection, selected, signal) {
  const { kind, name, tag } = parse(selected);
  const machineKind = name.includes("/") ? "juju-container" : "juju-machine";
  const historyKind = kind === "machine" ? machineKind : kind;
  const requests = [{ tag, historyKind, filter: { size: HISTORY_ENTRIES } }];
  let [chains, entries] = [[], []];
  try {
    const [result] = (await connection.call("Client.StatusHistory", { requests })).results;
    if (result.error) throw new Error(result.error.message);
    entries = (result.history.statuses ?? []).reverse();
    ({ chains } = await connection.call("Geas.Why", { entity: tag }));
  } catch (error) {
    entries = [{ info: error.message }];
  }
  if (signal.aborted) return;
  drawBlocks(byId("reasons"), section("Why it has not settled", "chain", chains));
  reconcile(byId("history"), entries, drawEntry);
}

// Clears the panel, and follows the entity's log until the signal ends it.
export function openDetails(uuid, account, selected, signal) {
  const { kind, name, tag } = parse(selected);
  const includeEntity = kind === "application" ? `unit-${name}-[0-9]*` : tag;
  const path = `/model/${uuid}/log?${new URLSearchParams({ includeEntity, backlog: LOG_LINES })}`;
  const log = byId("log");
  const unitNumber = (source) => kind === "application" && `/${source.split("-").at(-1)} `;
  let queued = [];

  function flush() {
    if (signal.aborted) return;
    const following = log.scrollTop + log.clientHeight >= log.scrollHeight - 8;
    log.append(...queued.splice(0).map(({ ts, sev, msg, tag: source }) =>
      h(`p.${LOG_TONES[sev] ?? "plain"}`, { title: sev }, clock(ts), " ", unitNumber(source), msg),
    ));
    while (log.childElementCount > LOG_LINES) log.firstChild.remove();
    if (following) log.scrollTop = log.scrollHeight;
  }

  function onRecord(record) {
    if (queued.push(record) === 1) requestAnimationFrame(flush);
    if (queued.length > LOG_LINES) queued.shift();
  }

  function clear() {
    queued = [];
    log.replaceChildren();
  }

  clear();
  drawBlocks(byId("reasons"), []);
  reconcile(byId("history"), [], drawEntry);
  persist(
    signal,
    () => readLog(path, account, signal, clear, onRecord),
    (error) => log.replaceChildren(error.message),
  );
}
