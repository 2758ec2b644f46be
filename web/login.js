// Logging in and out, and the list of the user's models.

import { DENIED, persist, withConnection } from "./api.js";
import { byId } from "./dom.js";

const LISTING_MS = 5000;

let endPause = () => {};

export const listModelsNow = () => endPause();

async function listModels(connection, { tag }) {
  const { results } = await connection.call("ModelManager.ListModelSummaries", { "user-tag": tag });
  return (results ?? []).map(({ result }) => ({
    uuid: result.uuid,
    name: result.name,
    owner: result["owner-tag"].replace(/^user-/, ""),
    units: result.counts?.find(({ entity }) => entity === "units")?.count ?? 0,
  }));
}

// The controller does not say which it is. The second comes if the page had to dial again.
const CAUSES = new Map([
  ["permission denied", "the user was removed, or may no longer log in"],
  ["invalid entity name or password", "the user was removed, or the password has changed"],
]);

// A reload leaves nothing of what the user saw. Only the reason is carried over.
function expel({ user }, { message }) {
  const cause = CAUSES.get(message) ?? message.replace("permission denied: ", "");
  sessionStorage.farewell = `The controller logged ${user} out: ${cause}.`;
  byId("shell").hidden = true;
  location.reload();
}

// Only superusers can watch the list of models, so it is polled.
function followModels(account, onModels) {
  const following = new AbortController();
  async function follow(connection) {
    connection.keepAlive();
    for (;;) {
      onModels(await listModels(connection, account));
      await new Promise((resolve) => setTimeout((endPause = resolve), LISTING_MS));
    }
  }

  persist(following.signal, () => withConnection("/api", account, null, follow), (error) => {
    if (error.code !== DENIED) return;
    following.abort();
    expel(account, error);
  });
}

// Calls `onModels(account, models)` once the user is in, and again with each new list.
export function offerLogin(onModels) {
  let account = null; // only ever in memory

  byId("refusal").textContent = sessionStorage.farewell ?? "";
  delete sessionStorage.farewell;
  byId("logout").onclick = () => location.reload();
  byId("login").onsubmit = async (event) => {
    event.preventDefault();
    const user = byId("user").value.trim();
    const offered = { user, tag: `user-${user}`, password: byId("password").value };
    let models;
    byId("refusal").textContent = "";
    try {
      models = await withConnection("/api", offered, null, (opened) => listModels(opened, offered));
    } catch (error) {
      if (!account) byId("refusal").textContent = error.message;
      return;
    }
    if (account) return;
    account = offered;
    byId("login").remove();
    byId("shell").hidden = false;
    byId("account").textContent = user;
    byId("title").focus();
    onModels(account, models);
    followModels(account, (latest) => onModels(account, latest));
  };
}
