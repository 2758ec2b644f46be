// Machines, each with its units and its containers.

import { badge, byId, entityLink, h, reconcile } from "./dom.js";
import { matches } from "./model.js";
import { brief, unitChip } from "./units.js";

const unitsOn = (model, machine) => model.unitsOn.get(machine.name) ?? [];
const containersOn = (model, machine) => model.containersOn.get(machine.name) ?? [];

const holdsMatch = (model, machine, filter) =>
  matches(machine, filter) ||
  unitsOn(model, machine).some((unit) => matches(unit, filter)) ||
  containersOn(model, machine).some((container) => holdsMatch(model, container, filter));

const withContents = (model, machine) => ({
  ...machine,
  units: unitsOn(model, machine).map(brief),
  containers: containersOn(model, machine).map((container) => withContents(model, container)),
});

function drawMachine({ name, status, message, base, address, units, containers }) {
  const title = name.includes("/") ? name : `Machine ${name}`;
  return h("article.machine", {},
    entityLink("a.line", "machine", name, {}, h("strong", {}, title), badge(status)),
    h("p.quiet", {}, [address, base, message].filter(Boolean).join(" · ")),
    units.length > 0 && h("div.chips", {}, units.map(unitChip)),
    containers.map(drawMachine),
  );
}

// Gives the number that match the filter, of which it draws `limit`.
export function drawMachines({ model, filter, limit }) {
  const hosts = (model.containersOn.get("") ?? []).filter((host) => holdsMatch(model, host, filter));
  const cards = hosts.slice(0, limit).map((host) => withContents(model, host));
  reconcile(byId("machines"), cards, drawMachine);
  return hosts.length;
}
