// One application, unit or machine: its facts, reasons, history and log.

import { ApiError, persist, readLog } from "./api.js";
import { badge, byId, clock, entityLink, h, hrefTo, reconcile } from "./dom.js";
import { worstFirst } from "./model.js";
import { drawBlocks, section, whySection } from "./pending.js";
import { brief, unitChip } from "./units.js";

const HISTORY_ENTRIES = 20;
const LOG_LINES = 300;
const MOST_CHIPS = 100;
const LOG_TONES = { WARNING: "warn", ERROR: "bad", CRITICAL: "bad" };
const FACTS = {
  charm: "Charm",
  url: "Offer",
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

// Whose history and log the panel holds, and over which connection it follows them.
let inspected = {};
let inspecting = new AbortController();

// `selected` is "unit:web/0".
function parse(selected) {
  const [kind, name = ""] = selected.split(":");
  return { kind, name, tag: `${kind}-${name.replaceAll("/", "-")}` };
}

function drawHeading({ kind, name, status, message, leader, close }) {
  return h("div", {},
    h("p.line", {}, h("span.quiet", {}, kind), h("a", { href: close }, "Close")),
    h("div.line", {}, h("h1", {}, name), status && badge(status)),
    h("p", {}, status ? message : "It is not in this model."),
    leader && h("p.quiet", {}, `Its leader says ${leader}`),
  );
}

function drawFacts({ name, entity, units, offers, relations }) {
  const facts = Object.entries(FACTS).filter(([key]) => entity?.[key]);
  return h("div", {},
    h("dl", {}, facts.flatMap(([key, label]) => [
      h("dt", {}, label),
      h("dd", {}, entity[key] === true ? "yes" : entity[key]),
    ])),
    units.length > 0 && h("h2", {}, "Units"),
    h("div.chips", {}, units.slice(0, MOST_CHIPS).map(unitChip)),
    units.length > MOST_CHIPS && h("p.quiet", {}, "The Units view has the rest."),
    offers.length > 0 && h("h2", {}, "Offers"),
    offers.map((offer) =>
      h("p.line", {}, offer.name, h("span.quiet", {}, `${offer.connected} connected`)),
    ),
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

export function drawDetails({ model, follower, selected }) {
  if (!selected || !model.info) {
    for (const id of ["heading", "facts", "rollout"]) reconcile(byId(id), []);
    return;
  }
  const { kind, name } = parse(selected);
  const isSelected = ({ application }) => selected === `application:${application}`;
  const units = { application: model.unitsOf, machine: model.unitsOn }[kind]?.get?.(name) ?? [];
  const offers = (kind === "application" && model.offersOf.get(name)) || [];
  // Those to an offer are only counted: their other ends are in other models.
  const isKnown = ({ application }) => model.find("application", application);
  const relations = model.relations.filter(({ ends }) => ends.some(isSelected) && ends.every(isKnown));
  const rollouts = follower.pending?.rollouts.filter(isSelected);
  const entity = model.find(kind, name);
  const { status, message, covered } = entity ?? {};
  const leader = kind === "application" && covered;
  const close = hrefTo({ show: undefined });
  reconcile(byId("heading"), [{ kind, name, status, message, leader, close }], drawHeading);
  const facts = { name, entity, units: worstFirst(units).map(brief), offers, relations };
  reconcile(byId("facts"), [facts], drawFacts);
  drawBlocks(byId("rollout"), section("Latest rollout", "rollout", rollouts ?? []));
}

const drawEntry = ({ since, status, info }) =>
  h("li", {}, since ? clock(since) : h("span", {}), h("span", {}, status && badge(status), " ", info));

function drawAnswers(chains, entries) {
  drawBlocks(byId("reasons"), whySection(chains));
  reconcile(byId("history"), entries, drawEntry);
}

// A refusal is shown in place of the history: the entity may have gone meanwhile.
export async function refreshDetails() {
  const { connection, selected, model } = inspected;
  const { signal } = inspecting;
  if (!connection || !selected) return;
  const { kind, name, tag } = parse(selected);
  const machineKind = name.includes("/") ? "juju-container" : "juju-machine";
  const ownKind = model.find(kind, name)?.url ? "saas" : kind;
  const historyKind = kind === "machine" ? machineKind : ownKind;
  const requests = [{ tag, historyKind, filter: { size: HISTORY_ENTRIES } }];
  let [chains, entries] = [[], []];
  try {
    const [result] = (await connection.call("Client.StatusHistory", { requests })).results;
    if (result.error) throw new ApiError(result.error.message);
    entries = (result.history.statuses ?? []).reverse();
    ({ chains } = await connection.call("Geas.Why", { entity: tag }));
  } catch (error) {
    if (!(error instanceof ApiError)) return;
    entries = [{ info: error.message }];
  }
  if (!signal.aborted) drawAnswers(chains, entries);
}

function followLog(uuid, account, selected, signal) {
  const { kind, name, tag } = parse(selected);
  const includeEntity = kind === "application" ? `unit-${name}-[0-9]*` : tag;
  const query = new URLSearchParams({ includeEntity, backlog: LOG_LINES });
  const path = `/model/${encodeURIComponent(uuid)}/log?${query}`;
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

  function onOpen() {
    queued = [];
    log.replaceChildren();
    byId("log-note").textContent = "";
  }

  persist(signal, () => readLog(path, account, signal, onOpen, onRecord), (error) => {
    byId("log-note").textContent = `Trying again, because ${error.message}.`;
  });
}

// Makes the history and the log those of the selected entity. They last no longer than the model's
// own data, and are followed only while that is.
export function inspect({ account, follower, selected }) {
  const connection = follower.state === "live" ? follower.connection : null;
  const subject = follower.model.info && selected && `${follower.uuid} ${selected}`;
  if (subject === inspected.subject && connection === inspected.connection) return;
  inspecting.abort();
  inspecting = new AbortController();
  if (subject !== inspected.subject) {
    drawAnswers([], []);
    byId("log").replaceChildren();
  }
  byId("log-note").textContent = "";
  inspected = { subject, connection, selected, model: follower.model };
  if (connection && selected) followLog(follower.uuid, account, selected, inspecting.signal);
  refreshDetails();
}
