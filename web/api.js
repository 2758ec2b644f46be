// Juju's RPC, and the log, over WebSockets to the controller that served the page.

const RETRY_MS = 2000;

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class ApiError extends Error {
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

function openSocket(path, signal, protocols = []) {
  signal?.throwIfAborted();
  const socket = new WebSocket(`wss://${location.host}${path}`, protocols);
  const close = () => socket.close();
  signal?.addEventListener("abort", close);
  socket.addEventListener("close", () => signal?.removeEventListener("abort", close));
  return socket;
}

class Connection {
  #calls = new Map();
  #lastId = 0;
  #versions = { Admin: 3 };

  constructor(socket) {
    this.socket = socket;
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => {
      for (const call of this.#calls.values()) call.reject(new Error("the connection broke"));
    };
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
      if (this.socket.readyState !== WebSocket.OPEN) throw new Error("the connection broke");
      this.#calls.set(++this.#lastId, { resolve, reject });
      const frame = { "request-id": this.#lastId, type, version, request, id, params };
      this.socket.send(JSON.stringify(frame));
    });
  }

  async login({ tag, password }) {
    const params = { "auth-tag": tag, credentials: password, notices: true };
    const { facades } = await this.call("Admin.Login", params);
    for (const { name, versions } of facades) this.#versions[name] = Math.max(...versions);
  }
}

// Logs in, runs `work` with the connection, and closes it.
export async function withConnection(path, account, signal, work) {
  const socket = openSocket(path, signal);
  try {
    await new Promise((resolve, reject) => {
      socket.onopen = resolve;
      socket.onclose = () => reject(new Error("the controller does not answer"));
    });
    const connection = new Connection(socket);
    await connection.login(account);
    return await work(connection);
  } finally {
    socket.close();
  }
}

export const isRefusal = (error) =>
  ["unauthorized access", "model not found"].includes(error.code);

// Repeats `attempt` until the signal ends it, or the controller refuses this user.
export async function persist(signal, attempt, onFailure) {
  while (!signal.aborted) {
    try {
      await attempt();
    } catch (error) {
      if (signal.aborted) return;
      onFailure(error);
      if (isRefusal(error)) return;
    }
    await sleep(RETRY_MS);
  }
}

// The credentials go in a header, as a subprotocol: a URL would end up in logs.
export function readLog(path, { tag, password }, signal, onOpen, onRecord) {
  const basic = btoa(String.fromCharCode(...new TextEncoder().encode(`${tag}:${password}`)));
  const socket = openSocket(path, signal, ["geas", `basic.${encodeURIComponent(basic)}`]);
  return new Promise((resolve, reject) => {
    socket.onclose = resolve;
    socket.onmessage = (verdict) => {
      const { error } = JSON.parse(verdict.data);
      if (error) return reject(new ApiError(error.message, error.code));
      onOpen();
      socket.onmessage = (event) => onRecord(JSON.parse(event.data));
    };
  });
}
