// Builds the page from data. A string only ever becomes a text node or an attribute's value.

import { toneOf } from "./model.js";

export const byId = (id) => document.getElementById(id);

const present = (value) => value !== undefined && value !== null && value !== false && value !== "";

// h("a.row.good", { href }, "text", child). Absent attributes and children are left out.
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(element.style, value);
    else if (present(value)) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(present));
  return element;
}

export const visible = (element) => element?.getClientRects().length > 0;

const drawn = new WeakMap();

// The same link, drawn anew. If it has gone, the nearest part of the page that takes focus.
function successor(parent, focused) {
  const identity = (link) => link.dataset.show ?? link.getAttribute("href");
  const links = [...parent.querySelectorAll("a")];
  return (
    links.find((link) => identity(link) === identity(focused)) ??
    links.find((link) => link.textContent === focused.textContent) ??
    parent.closest("[tabindex]")
  );
}

// Gives `parent` one child for each item, drawing only those whose data has changed.
export function reconcile(parent, items, draw) {
  const before = drawn.get(parent) ?? new Map();
  const after = new Map();
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  for (const item of items) {
    const data = JSON.stringify(item);
    if (!after.has(data)) after.set(data, before.get(data) ?? draw(item));
  }
  for (const [data, element] of before) if (!after.has(data)) element.remove();

  let next = parent.firstChild;
  for (const element of after.values()) {
    if (element === next) next = next.nextSibling;
    else parent.insertBefore(element, next);
  }
  drawn.set(parent, after);

  if (focused && focused !== document.activeElement)
    successor(parent, focused)?.focus({ preventScroll: true });
}

// The address holds what is shown: {model, view, show}.
export const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function hrefTo(changes) {
  const entries = Object.entries({ ...place(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(entries)}`;
}

// A link to an entity's details. app.js keeps the view when it is followed.
export function entityLink(selector, kind, name, attributes, ...children) {
  const href = hrefTo({ view: undefined, show: `${kind}:${name}` });
  return h(selector, { href, "data-show": `${kind}:${name}`, ...attributes }, ...children);
}

export const badge = (status) => h(`span.badge.${toneOf(status)}`, {}, status);

export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// `parts` is [[TONE, COUNT]].
export function bar(parts) {
  const segments = parts.map(([tone, count]) => h(`i.${tone}`, { style: { flexGrow: count } }));
  return h("span.bar", { "aria-hidden": "true" }, segments.filter((_, i) => parts[i][1] > 0));
}

function timeText(time) {
  const [date, now] = [new Date(time), new Date()];
  const hour = date.toLocaleTimeString([], { hourCycle: "h23" });
  if (date.toDateString() === now.toDateString()) return hour;
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return `${date.toLocaleDateString([], { year, month: "short", day: "numeric" })} ${hour}`;
}

export const clock = (time) =>
  h("time", { datetime: new Date(time).toISOString() }, timeText(time));

let datedFor = "";

// Writes every time again, if the day or the zone has changed.
export function redate() {
  const today = `${new Date().toDateString()} ${new Date().getTimezoneOffset()}`;
  if (today === datedFor) return;
  datedFor = today;
  for (const time of document.querySelectorAll("time")) time.textContent = timeText(time.dateTime);
}
