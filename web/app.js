// Logs in, follows the address and the chosen model, and redraws. It calls nothing that writes.

import { isRefusal, persist, sleep, withConnection } from "./api.js";
import { drawDetails, openDetails, refreshDetails } from "./details.js";
import { bar, byId, counted, h, hrefTo, place, reconcile } from "./dom.js";
import { drawGraph, resetZoom } from "./graph.js";
import { drawMachines } from "./machines.js";
import { Model, tally } from "./model.js";
import { drawPending, readPending } from "./pending.js";
import { drawUnits } from "./units.js";

const PAGE = 100;
// Pauses between requests, which let a busy model's changes gather.
const PAUSE_MS = { deltas: 250, pending: 1000, models: 5000 };
const VIEWS = new Map([
  ["applications", { label: "Applications", draw: drawGraph }],
  ["units", { label: "Units", draw: drawUnits, paged: true }],
  ["machines", { label: "Machines", draw: drawMachines, paged: true }],
]);

const scene = {
  models: [],
  uuid: undefined,
  model: new Model(),
  pending: null,
  selected: undefined,
  filter: "",
  limit: PAGE,
};
let account = null; // only ever in memory
let connection = null;
let following = new AbortController();
let inspecting = new AbortController();

function showLink(tone, text) {
  byId("link").className = `badge ${tone}`;
  byId("link").textContent = text;
  byId("shell").classList.toggle("stale", tone === "bad");
}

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

function drawFrame(view) {
  const { model, models, uuid } = scene;
  const chosen = models.find((item) => item.uuid === uuid);
  const links = models.map((item) => ({ ...item, current: item === chosen }));
  const [tabs, tiles] = [[], []];
  for (const [id, { label }] of VIEWS) {
    tabs.push({ label, href: hrefTo({ view: id }), current: id === view });
    tiles.push({ label, count: model[id].length, parts: tally(model[id]) });
    byId(id).hidden = id !== view;
  }
  document.title = chosen ? `${chosen.name} · Geas` : "Geas";
  byId("title").textContent = chosen?.name ?? "No model";
  byId("subtitle").textContent = model.info ? `${model.info.cloud} · ${model.info.version}` : "";
  reconcile(byId("models"), links, drawModelLink);
  reconcile(byId("tiles"), tiles, drawTile);
  reconcile(byId("tabs"), tabs, ({ label, href, current }) =>
    h("a", { href, "aria-current": current }, label),
  );
}

function draw() {
  const view = VIEWS.has(place().view) ? place().view : "applications";
  drawFrame(view);
  const count = VIEWS.get(view).draw(scene);
  byId("empty").hidden = count > 0 || !scene.model.info;
  byId("empty").textContent = scene.filter ? "Nothing matches." : `This model has no ${view} yet.`;
  byId("more").hidden = !VIEWS.get(view).paged || count <= scene.limit;
  byId("more").textContent = `Show more (${(count - scene.limit).toLocaleString("en")} left)`;
  byId("pending").hidden = Boolean(scene.selected);
  byId("details").hidden = !scene.selected;
  if (scene.selected) drawDetails(scene);
  else drawPending(scene);
}

function updateDetails() {
  if (connection && scene.selected) refreshDetails(connection, scene.selected, inspecting.signal);
}

async function followPending(opened, model) {
  for (let serial = 0; ; await sleep(PAUSE_MS.pending)) {
    ({ serial } = await opened.call("Geas.NextChange", { since: serial }));
    scene.pending = await readPending(opened, model.info.version);
    updateDetails();
    draw();
  }
}

async function followModel(opened) {
  const watcher = (await opened.call("Client.WatchAll"))["watcher-id"];
  const model = new Model();
  const next = async () => model.apply((await opened.call("AllWatcher.Next", {}, watcher)).deltas);
  async function followDeltas() {
    for (; ; await next()) {
      draw();
      await sleep(PAUSE_MS.deltas);
    }
  }

  await next();
  [scene.model, connection] = [model, opened];
  showLink("good", "live");
  await Promise.all([followDeltas(), followPending(opened, model)]);
}

function forgetModel() {
  Object.assign(scene, { model: new Model(), pending: null, limit: PAGE });
  connection = null;
}

function chooseModel(uuid) {
  following.abort();
  const { signal } = (following = new AbortController());
  scene.uuid = uuid;
  forgetModel();
  resetZoom();
  showLink("idle", uuid ? "connecting" : "this user can read none");
  if (!uuid) return;

  const path = `/model/${encodeURIComponent(uuid)}/api`;
  persist(signal, () => withConnection(path, account, signal, followModel), (error) => {
    if (isRefusal(error)) forgetModel();
    showLink("bad", isRefusal(error) ? error.message : `${error.message}; trying again`);
    draw();
  });
}

function navigate() {
  if (!account) return;
  const { model, show } = place();
  const usual = scene.models.find(({ name }) => name !== "controller") ?? scene.models[0];
  if (!model && usual) return location.replace(hrefTo({ model: usual.uuid }));

  const moved = model !== scene.uuid || show !== scene.selected;
  if (model !== scene.uuid || !model) chooseModel(model);
  if (moved) {
    inspecting.abort();
    inspecting = new AbortController();
    scene.selected = show;
    if (show) openDetails(encodeURIComponent(model), account, show, inspecting.signal);
    updateDetails();
  }
  draw();
  if (moved && show) byId("details").focus();
}

async function listModels(opened, { tag }) {
  const { results } = await opened.call("ModelManager.ListModelSummaries", { "user-tag": tag });
  scene.models = results.map(({ result }) => ({
    uuid: result.uuid,
    name: result.name,
    owner: result["owner-tag"].replace(/^user-/, ""),
    units: result.counts?.find(({ entity }) => entity === "units")?.count ?? 0,
  }));
}

// Only superusers can watch the list of models, so it is polled.
async function followModels(opened) {
  for (; ; await sleep(PAUSE_MS.models)) {
    await listModels(opened, account);
    navigate();
  }
}

byId("login").onsubmit = async (event) => {
  event.preventDefault();
  const user = byId("user").value.trim();
  const offered = { tag: `user-${user}`, password: byId("password").value };
  try {
    await withConnection("/api", offered, null, (opened) => listModels(opened, offered));
  } catch (error) {
    byId("refusal").textContent = error.message;
    return;
  }
  if (account) return;
  account = offered;
  byId("login").remove();
  byId("shell").hidden = false;
  byId("account").textContent = user;
  navigate();

  const { signal } = new AbortController();
  persist(signal, () => withConnection("/api", account, signal, followModels), (error) => {
    if (isRefusal(error)) location.reload();
  });
};

byId("logout").onclick = () => location.reload();
byId("more").onclick = () => {
  scene.limit += PAGE;
  draw();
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

addEventListener("hashchange", navigate);
addEventListener("click", (event) => {
  const show = event.target.closest("a")?.dataset.show;
  if (!show || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  location.hash = hrefTo({ show });
});
addEventListener("keydown", (event) => {
  if (!account || event.target.matches("input")) return;
  if (event.key === "/") {
    event.preventDefault();
    byId("filter").focus();
  } else if (event.key === "Escape" && scene.selected) {
    document.querySelector(`.view:not([hidden]) [data-show="${CSS.escape(scene.selected)}"]`)?.focus();
    location.hash = hrefTo({ show: undefined });
  }
});
