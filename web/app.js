// Follows the address and the chosen model, and redraws. It calls nothing that writes.

import { drawDetails, inspect, refreshDetails } from "./details.js";
import { byId, hrefTo, place, redate, visible } from "./dom.js";
import { Follower } from "./follower.js";
import { drawFrame } from "./frame.js";
import { drawGraph, resetZoom } from "./graph.js";
import { listModelsNow, offerLogin } from "./login.js";
import { drawMachines } from "./machines.js";
import { drawPending } from "./pending.js";
import { drawUnits } from "./units.js";

const PAGE = 100;
const VIEWS = new Map([
  ["applications", { label: "Applications", draw: drawGraph }],
  ["units", { label: "Units", draw: drawUnits, paged: true }],
  ["machines", { label: "Machines", draw: drawMachines, paged: true }],
]);

const scene = {
  account: null,
  models: [],
  name: undefined, // of the chosen model, kept when the list loses it
  follower: null,
  selected: undefined,
  filter: "",
  limit: PAGE,
  get model() {
    return this.follower.model;
  },
};
let wasListed = false;
let opener = null; // the part of the page from which the details were opened

const currentView = () => (VIEWS.has(place().view) ? place().view : "applications");

function draw() {
  const view = currentView();
  const focused = document.activeElement;
  const { model, selected, filter, limit } = scene;
  drawFrame(scene, VIEWS, view);
  // With no model, hidden views are drawn too, so that they keep nothing of the last one.
  if (!model.info) for (const other of VIEWS.values()) other.draw(scene);
  const count = VIEWS.get(view).draw(scene);
  byId("empty").hidden = count > 0 || !model.info;
  byId("empty").textContent = filter ? "Nothing matches." : `This model has no ${view} yet.`;
  byId("more").hidden = !VIEWS.get(view).paged || count <= limit;
  byId("more").textContent = `Show more (${(count - limit).toLocaleString("en")} left)`;
  byId("pending").hidden = Boolean(selected);
  byId("details").hidden = !selected;
  inspect(scene);
  drawDetails(scene);
  drawPending(scene);
  const kept = document.activeElement !== document.body && visible(document.activeElement);
  if (focused !== document.body && !kept) byId("title").focus({ preventScroll: true });
}

function follow(uuid) {
  if (uuid !== scene.follower?.uuid) {
    Object.assign(scene, { name: undefined, limit: PAGE });
    resetZoom();
  }
  scene.follower?.stop();
  scene.follower = new Follower(scene.account, uuid, {
    onChange() {
      // The list tells whether the user is still welcome at all.
      if (scene.follower.refused && wasListed) listModelsNow();
      draw();
    },
    onPending() {
      draw();
      refreshDetails();
    },
  });
}

// To the link that opened the details, or another to the same entity, or else the view's tab.
function returnFocus(closed) {
  const link = `[data-show="${CSS.escape(closed)}"]`;
  const candidates = [opener?.querySelector(link), ...document.querySelectorAll(link)];
  (candidates.find(visible) ?? byId("tabs").querySelector("[aria-current]")).focus();
}

function navigate() {
  if (!scene.account) return;
  const { model: uuid, show } = place();
  const usual = scene.models.find(({ name }) => name !== "controller") ?? scene.models[0];
  if (!uuid && usual) return location.replace(hrefTo({ model: usual.uuid }));

  const before = scene.selected;
  const sameModel = scene.follower && uuid === scene.follower.uuid;
  const listed = scene.models.find((item) => item.uuid === uuid);
  // A superuser who is demoted hears of it only from the list.
  if (!sameModel || (wasListed && !listed && !scene.follower.refused)) follow(uuid);
  wasListed = Boolean(listed);
  scene.name = listed?.name ?? scene.name;
  scene.selected = show;
  draw();
  if (show && show !== before) {
    byId("details").focus({ preventScroll: true });
    byId("details").scrollIntoView();
  } else if (!show && before && sameModel) {
    returnFocus(before);
  }
}

offerLogin((account, models) => {
  Object.assign(scene, { account, models });
  const { refused, uuid } = scene.follower ?? {};
  if (refused && models.some((item) => item.uuid === uuid)) follow(uuid);
  navigate();
});

byId("more").onclick = () => {
  const list = byId(currentView());
  const shown = list.childElementCount;
  scene.limit += PAGE;
  draw();
  const first = list.children[shown];
  (first?.querySelector("a") ?? first)?.focus();
};
byId("filter").oninput = ({ target }) => {
  Object.assign(scene, { filter: target.value.trim().toLowerCase(), limit: PAGE });
  draw();
};

const root = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const applyTheme = () => {
  root.dataset.theme = localStorage.theme ?? (prefersDark.matches ? "dark" : "light");
};
prefersDark.onchange = applyTheme;
byId("theme").onclick = () => {
  localStorage.theme = root.dataset.theme === "dark" ? "light" : "dark";
  applyTheme();
};
applyTheme();

// Not one timer for midnight: a laptop may sleep through that, or change its zone.
setInterval(redate, 1000);
addEventListener("hashchange", navigate);
addEventListener("click", (event) => {
  const show = event.target.closest("a")?.dataset.show;
  if (!show || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  opener = event.target.closest(".view, #pending");
  location.hash = hrefTo({ show });
});
addEventListener("keydown", (event) => {
  if (!scene.account || event.target.matches("input")) return;
  if (event.key === "/") {
    event.preventDefault();
    byId("filter").focus();
  } else if (event.key === "Escape" && scene.selected) {
    location.hash = hrefTo({ show: undefined });
  }
});
