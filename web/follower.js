// Keeps a copy of one model up to date, and knows whether it is.

import { ApiError, DENIED, NO_MODEL, persist, sleep, withConnection } from "./api.js";
import { Model } from "./model.js";
import { readPending } from "./pending.js";

// Pauses between requests, which let a busy model's changes gather.
const PAUSE_MS = { deltas: 250, pending: 1000 };
const REFUSALS = { [DENIED]: "denied", [NO_MODEL]: "gone" };

export class Follower {
  #following = new AbortController();
  // "connecting", "live" or "offline"; or for good "denied", "gone" or "none".
  state = "none";
  model = new Model();
  pending = null;
  connection = null; // the latest that was live
  failure = "";

  // `onChange` follows any change here, and `onPending` each new reading of `pending`.
  constructor(account, uuid, { onChange, onPending }) {
    Object.assign(this, { uuid, onChange, onPending });
    if (!uuid) return;
    this.state = "connecting";
    const { signal } = this.#following;
    const path = `/model/${encodeURIComponent(uuid)}/api`;
    const attempt = () => withConnection(path, account, signal, (opened) => this.#follow(opened));
    persist(signal, attempt, (error) => this.#fail(error));
  }

  get refused() {
    return Object.values(REFUSALS).includes(this.state);
  }

  stop() {
    this.#following.abort();
  }

  #fail(error) {
    this.state = REFUSALS[error.code] ?? "offline";
    this.failure = error.message;
    if (this.refused) {
      this.stop();
      Object.assign(this, { model: new Model(), pending: null, connection: null });
    }
    this.onChange();
  }

  async #follow(connection) {
    const watcher = (await connection.call("Client.WatchAll"))["watcher-id"];
    const model = new Model();
    async function next() {
      model.apply((await connection.call("AllWatcher.Next", {}, watcher)).deltas);
      if (!model.info) throw new ApiError("the model has been removed", NO_MODEL);
    }
    const followDeltas = async () => {
      for (; ; await next()) {
        this.onChange();
        await sleep(PAUSE_MS.deltas);
      }
    };

    await next();
    connection.keepAlive();
    Object.assign(this, { state: "live", model, connection });
    await Promise.all([followDeltas(), this.#followPending(connection, model)]);
  }

  async #followPending(connection, model) {
    for (let serial = 0; ; await sleep(PAUSE_MS.pending)) {
      ({ serial } = await connection.call("Geas.NextChange", { since: serial }));
      this.pending = await readPending(connection, model.info.version);
      this.onPending();
    }
  }
}
