// One model as the AllWatcher describes it, in the shape that the views need.

// Worst first. A status that is not here is "idle".
const STATUSES = {
  bad: ["error", "failed", "lost", "down", "provisioning error"],
  warn: ["blocked", "stopped"],
  busy: ["maintenance", "waiting", "allocating", "pending", "executing", "rebooting", "dying"],
  good: ["active", "started", "running", "available"],
  idle: [],
};
const TONES = Object.keys(STATUSES);

export const toneOf = (status) => TONES.find((tone) => STATUSES[tone].includes(status)) ?? "idle";

const collator = new Intl.Collator("en", { numeric: true });
export const byName = (a, b) => collator.compare(a.name, b.name);
const byTone = (a, b) => TONES.indexOf(a.tone) - TONES.indexOf(b.tone);
export const worstFirst = (items) => [...items].sort(byTone);

export const tally = (items) =>
  TONES.map((tone) => [tone, items.filter((item) => item.tone === tone).length]);

export const isTroubled = ({ tone }) => tone === "bad" || tone === "warn";

// `covered` is a status that a worse one hides, as "lost" does a failed hook's "error".
export const matches = ({ name, status, message, covered }, filter) =>
  [name, status, message, covered].some((text) => text?.toLowerCase().includes(filter));

const shown = ({ current, message }) => ({ status: current, message, tone: toneOf(current) });
const isBad = (status) => toneOf(status.current) === "bad";
const charmOf = (url) => url.replace(/^.*[:/]/, "");

// While a failed hook runs again, Juju's statuses are those of a healthy unit.
function unitStatus({ "agent-status": agent, "workload-status": workload }) {
  const hook = agent.data?.retrying;
  const retry = { current: "error", message: `hook failed: "${hook}"; trying it again` };
  const own = hook ? retry : workload;
  return { ...shown(isBad(agent) ? agent : own), covered: own.current };
}

const READERS = {
  model: ({ version, cloud, life }) => ({ name: "", version, cloud, life }),
  application: (application) => ({
    name: application.name,
    life: application.life,
    charm: charmOf(application["charm-url"]),
    version: application["workload-version"],
    exposed: application.exposed,
    ...shown(application.status),
  }),
  remoteApplication: (saas) => ({
    name: saas.name,
    life: saas.life,
    url: saas["offer-url"],
    ...shown(saas.status),
  }),
  applicationOffer: (offer) => ({
    name: offer["offer-name"],
    application: offer["application-name"],
    connected: `${offer["active-connected-count"]}/${offer["total-connected-count"]}`,
  }),
  unit: (unit) => ({
    name: unit.name,
    life: unit.life,
    application: unit.application,
    charm: charmOf(unit["charm-url"]),
    machine: unit["machine-id"],
    address: unit["public-address"],
    ports: (unit["port-ranges"] ?? []).map(portRange).join(", "),
    agent: unit["agent-status"].current,
    since: [unit["agent-status"].since, unit["workload-status"].since],
    ...unitStatus(unit),
  }),
  machine: (machine) => ({
    name: machine.id,
    life: machine.life,
    base: machine.base,
    instance: machine["instance-id"],
    address: machine.addresses[0]?.value,
    version: machine["agent-status"].version,
    ...shown(machine[isBad(machine["instance-status"]) ? "instance-status" : "agent-status"]),
  }),
  relation: (relation) => ({
    name: relation.key,
    // The requirer first, so that the graph reads from what users reach to what that rests on.
    ends: relation.endpoints
      .map((end) => ({ application: end["application-name"], ...end.relation }))
      .sort((a, b) => (b.role === "requirer") - (a.role === "requirer")),
  }),
};

function portRange({ "from-port": from, "to-port": to, protocol }) {
  if (protocol === "icmp") return protocol;
  return from === to ? `${from}/${protocol}` : `${from}-${to}/${protocol}`;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

export class Model {
  #entities = new Map(Object.keys(READERS).map((kind) => [kind, new Map()]));
  #sorted = new Map();

  constructor() {
    this.apply([]);
  }

  apply(deltas) {
    for (const [kind, verb, entity] of deltas) {
      const entities = this.#entities.get(kind);
      if (!entities) continue;
      const item = READERS[kind](entity);
      if (verb === "remove" || !entities.has(item.name)) this.#sorted.delete(kind);
      if (verb === "remove") entities.delete(item.name);
      else entities.set(item.name, Object.assign(entities.get(item.name) ?? {}, item));
    }
    this.info = this.#entities.get("model").get("");
    this.units = this.#all("unit");
    this.machines = this.#all("machine");
    this.relations = this.#all("relation");
    this.unitsOf = groupBy(this.units, (unit) => unit.application);
    this.unitsOn = groupBy(this.units, (unit) => unit.machine);
    this.containersOn = groupBy(this.machines, ({ name }) => name.split("/").slice(0, -2).join("/"));
    this.offersOf = groupBy(this.#all("applicationOffer"), (offer) => offer.application);
    this.applications = [...this.#all("application"), ...this.#all("remoteApplication")]
      .map((item) => this.#withUnits(item));
  }

  find(kind, name) {
    if (kind === "application") return this.applications.find((item) => item.name === name);
    return this.#entities.get(kind)?.get(name);
  }

  #all(kind) {
    if (!this.#sorted.has(kind))
      this.#sorted.set(kind, [...this.#entities.get(kind).values()].sort(byName));
    return this.#sorted.get(kind);
  }

  // As in `status`, an application whose leader has said nothing shows its worst unit.
  // Unlike there, a leader's word does not hide a unit that is in worse trouble.
  #withUnits(application) {
    const units = this.unitsOf.get(application.name) ?? [];
    const worst = worstFirst(units)[0] ?? { status: "unknown", message: "", tone: "idle" };
    const counted = { ...application, units: units.length, tally: tally(units) };
    const { status, message, tone } = worst;
    if (application.status === "unset") return { ...counted, status, message, tone };
    if (!isTroubled(worst) || byTone(worst, application) >= 0) return counted;
    const covered = [application.status, application.message].filter(Boolean).join(": ");
    return { ...counted, status, tone, covered, message: `${worst.name}: ${message}` };
  }
}
