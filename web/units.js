// Every unit, the worst first.

import { badge, byId, entityLink, h, reconcile } from "./dom.js";
import { matches, worstFirst } from "./model.js";

const HEADINGS = ["Unit", "Status", "Agent", "Machine", "Address", "Message"];

function drawRow(unit) {
  if (unit === HEADINGS) return h("div.row.headings", {}, unit.map((text) => h("span", {}, text)));
  return entityLink("a.row", "unit", unit.name, { "aria-current": unit.selected },
    h("strong", {}, unit.name),
    h("span", {}, badge(unit.status)),
    h("span.quiet", {}, unit.agent),
    h("span.quiet", {}, unit.machine),
    h("span.quiet", {}, unit.address),
    h("span", { title: unit.message }, unit.message),
  );
}

// Gives the number that match the filter, of which it draws `limit`.
export function drawUnits({ model, filter, selected, limit }) {
  const units = worstFirst(model.units.filter((unit) => matches(unit, filter)));
  const rows = units
    .slice(0, limit)
    .map((unit) => ({ ...unit, selected: selected === `unit:${unit.name}` }));
  reconcile(byId("units"), rows.length ? [HEADINGS, ...rows] : [], drawRow);
  return units.length;
}

export const brief = ({ name, status, tone }) => ({ name, status, tone });

export const unitChip = ({ name, status, tone }) =>
  entityLink(`a.badge.${tone}`, "unit", name, { title: status, "aria-label": `${name}, ${status}` },
    name,
  );
