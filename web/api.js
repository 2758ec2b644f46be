// Juju's RPC, and the log, over WebSockets to the controller that served the page.

import { Socket } from "./socket.js";

const RETRY_MS = 2000;

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class ApiError extends Error {
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

export const DENIED = "unauthorized access";
export const NO_MODEL = "model not found";

class Connection {
  #calls = new Map();
  #lastId = 0;
  #versions = { Admin: 3 };

  constructor(path, signal) {
    this.socket = new Socket(path, [], signal, (frame) => this.#receive(frame));
    this.socket.signal.addEventListener("abort", () => {
      for (const call of this.#calls.values()) call.reject(this.socket.signal.reason);
    });
  }

  #receive(frame) {
    const call = this.#calls.get(frame["request-id"]);
    this.#calls.delete(frame["request-id"]);
    if (frame.error) call?.reject(new ApiError(frame.error, frame["error-code"]));
    else call?.resolve(frame.response);
  }

  call(method, params = {}, id = undefined) {
    const [type, request] = method.split(".");
    const version = this.#versions[type];
    return new Promise((resolve, reject) => {
      const frame = { "request-id": ++this.#lastId, type, version, request, id, params };
      this.socket.send(JSON.stringify(frame));
      this.#calls.set(this.#lastId, { resolve, reject });
    });
  }

  async login({ tag, password }) {
    await this.socket.opened;
    const params = { "auth-tag": tag, credentials: password, notices: true };
    const { facades, servers } = await this.call("Admin.Login", params);
    for (const { name, versions } of facades) this.#versions[name] = Math.max(...versions);
    this.addresses = servers.length;
  }

  keepAlive() {
    this.socket.keepAlive(() => this.call("Pinger.Ping").catch((error) => this.socket.end(error)));
  }
}

// Logs in, runs `work` with the connection, and closes it.
export async function withConnection(path, account, signal, work) {
  const connection = new Connection(path, signal);
  try {
    await connection.login(account);
    return await work(connection);
  } finally {
    connection.socket.end();
  }
}

// Repeats `attempt` until the signal ends it.
export async function persist(signal, attempt, onFailure) {
  for (; !signal.aborted; await sleep(RETRY_MS)) {
    try {
      await attempt();
    } catch (error) {
      if (!signal.aborted) onFailure(error);
    }
  }
}

// It ends only by failing. The credentials go in a header, as a URL would end up in logs.
export async function readLog(path, { tag, password }, signal, onOpen, onRecord) {
  const basic = btoa(String.fromCharCode(...new TextEncoder().encode(`${tag}:${password}`)));
  const protocols = ["geas", `basic.${encodeURIComponent(basic)}`];
  let onMessage = ({ error }) => {
    if (error) return socket.end(new ApiError(error.message, error.code));
    onMessage = (record) => record.ts && onRecord(record);
    socket.keepAlive(() => socket.send("ping"));
    onOpen();
  };
  const socket = new Socket(path, protocols, signal, (message) => onMessage(message));
  const ended = new Promise((resolve) => socket.signal.addEventListener("abort", resolve));
  await socket.opened;
  await ended;
  throw socket.signal.reason;
}
