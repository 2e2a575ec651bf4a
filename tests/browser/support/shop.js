// A real shop in a folder of its own, and its API for setting a scene.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const SECKILL =
  process.env.SECKILL_BIN ?? fileURLToPath(new URL("../../../build/bin/seckill", import.meta.url));

export const PASSWORD = "correct horse battery";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

async function readyUrl(child) {
  for await (const line of createInterface(child.stdout)) {
    if (line.startsWith("ready: ")) return line.slice("ready: ".length);
  }
  throw new Error("seckill run ended before it was ready");
}

export class Shop {
  #accounts = 0;

  /** `settings` maps section.key to its value. */
  static async start(settings = {}) {
    const shop = new Shop();
    shop.dir = await mkdtemp(join(tmpdir(), "seckill-browser-"));
    const sets = Object.entries({
      "nginx.requests_per_second": 100000,
      "shop.currency": "USD",
      ...settings,
    }).flatMap(([key, value]) => ["--set", `${key}=${value}`]);
    shop.process = spawn(SECKILL, ["run", "--dir", shop.dir, "--port", await freePort(), ...sets], {
      stdio: ["ignore", "pipe", "inherit"],
      env: { ...process.env, TZ: "Pacific/Auckland" }, // Far from every browser in the tests.
    });
    await once(shop.process, "spawn");
    shop.exited = once(shop.process, "exit");
    shop.url = await readyUrl(shop.process);
    shop.process.stdout.resume();
    return shop;
  }

  async stop() {
    this.process.kill();
    await this.exited;
    await rm(this.dir, { recursive: true });
  }

  /** Runs a `seckill` command on this shop, and returns what it printed. */
  async command(args, input = "") {
    const running = promisify(execFile)(SECKILL, [...args, "--dir", this.dir]);
    running.child.stdin.end(input);
    return (await running).stdout;
  }

  /** A function (method, path, body) that calls the API with this token, and throws on a refusal. */
  caller(token) {
    return async (method, path, body) => {
      const response = await fetch(this.url + path, {
        method,
        headers: {
          "Content-Type": "application/json",
          ...(token && { Authorization: `Bearer ${token}` }),
        },
        body: body && JSON.stringify(body),
      });
      const text = await response.text();
      if (!response.ok) throw new Error(`${method} ${path}: ${text}`);
      return text && JSON.parse(text);
    };
  }

  /** A new, signed-in account: {id, name, token, api}. Its name starts with `prefix`. */
  async account(role, prefix = role) {
    const name = `${prefix}-${++this.#accounts}`;
    await this.command(["user", "add", name, "--role", role], PASSWORD);
    const { token } = await this.caller()("POST", "/api/sessions", { name, password: PASSWORD });
    const api = this.caller(token);
    return { id: (await api("GET", "/api/me")).id, name, token, api };
  }
}

/** Publishes a product with one sale: {id, productId, page}. */
export async function openSale(merchant, terms = {}, product = { name: "Field kettle" }) {
  const { id: productId } = await merchant.api("POST", "/api/products", product);
  const stock = terms.options || terms.uses_codes ? {} : { stock: 5 };
  const { id } = await merchant.api("POST", `/api/products/${productId}/sales`, {
    price: 1900,
    ...stock,
    ...terms,
  });
  return { id, productId, page: `/sale?id=${id}` };
}
