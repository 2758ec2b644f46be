// A WebSocket that ends when it falls silent. A browser would keep a dead one open for ever.

const OPENING_MS = 10_000;
// A login may be held back, and a large model's first reply is long on a slow link.
const LOADING_MS = 60_000;
const QUIET_MS = 3000;
const ANSWER_MS = 5000;
const SILENCE = "the controller does not answer";

export class Socket {
  #ending = new AbortController();
  #socket;
  #timer;
  #ping;
  // Its `reason` is the error that ended the socket.
  signal = this.#ending.signal;
  heardAt;

  constructor(path, protocols, signal, onMessage) {
    signal?.throwIfAborted();
    const socket = (this.#socket = new WebSocket(`wss://${location.host}${path}`, protocols));
    signal?.addEventListener("abort", () => this.end(signal.reason), { signal: this.signal });
    this.#expectWithin(OPENING_MS);
    this.opened = new Promise((resolve, reject) => {
      this.signal.addEventListener("abort", () => reject(this.signal.reason));
      socket.onopen = () => {
        this.#noteHeard();
        resolve();
      };
    });
    socket.onclose = () => this.end(new Error(this.heardAt ? "the connection broke" : SILENCE));
    socket.onmessage = ({ data }) => {
      this.#noteHeard();
      onMessage(JSON.parse(data));
    };
  }

  #expectWithin(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.end(new Error(SILENCE)), ms);
  }

  // The time to answer counts from the ping, since a hidden tab's timers run late.
  #noteHeard() {
    this.heardAt = Date.now();
    if (!this.#ping) return this.#expectWithin(LOADING_MS);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#expectWithin(ANSWER_MS);
      this.#ping();
    }, QUIET_MS);
  }

  // From now on, `ping` is called after each quiet spell, and must make the controller speak.
  keepAlive(ping) {
    this.#ping = ping;
    if (!this.signal.aborted) this.#noteHeard();
  }

  send(text) {
    this.signal.throwIfAborted();
    this.#socket.send(text);
  }

  // It does not wait for the closing handshake, which a silent peer never finishes.
  end(error) {
    clearTimeout(this.#timer);
    this.#socket.onopen = this.#socket.onmessage = null;
    this.#socket.close();
    this.#ending.abort(error);
  }
}
