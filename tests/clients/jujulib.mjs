// Usage: jujulib.mjs URL PASSWORD CA-CERT
// Prints the model's name, then follows the model until an application appears, and prints that.
import { connectAndLogin } from "@canonical/jujulib";
import AllWatcher from "@canonical/jujulib/dist/api/facades/all-watcher/index.js";
import Client from "@canonical/jujulib/dist/api/facades/client/index.js";
import WebSocket from "ws";

const [url, password, ca] = process.argv.slice(1);

class TrustingSocket extends WebSocket {
  constructor(address) {
    super(address, { ca, servername: "juju-apiserver" });
  }
}

const { conn, logout } = await connectAndLogin(
  url,
  { wsclass: TrustingSocket, facades: [Client, AllWatcher], closeCallback() {} },
  { username: "admin", password },
);
const status = await conn.facades.client.fullStatus({ patterns: [] });
const { "watcher-id": id } = await conn.facades.client.watchAll();
await conn.facades.allWatcher.next({ id });
console.log(status.model.name);

let found;
while (!found) {
  const { deltas } = await conn.facades.allWatcher.next({ id });
  found = deltas.find(([kind]) => kind === "application");
}
console.log(found[2].name);
logout();
