// A warehouse's end of the webhook. It verifies with the reference library of Standard Webhooks.

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";

export class Warehouse {
  /** Calls beyond this in any one second are answered 429. */
  per_second = Infinity;
  /** Refuses each event's first try, and takes its second but hangs up before answering. */
  flaky = false;
  /** Answers 503 for this order. */
  refused_order = "";

  #secret = `whsec_${randomBytes(32).toString("base64")}`;
  #events = new Map();
  #tries = new Map();
  #lastSecond = [];
  #counts = { calls: 0, forged: 0, repeats: 0, too_fast: 0, busiest_second: 0 };

  async start() {
    const server = createServer(async (request, response) => {
      const status = this.#take(await text(request), request.headers);
      if (status) response.writeHead(status).end();
      else response.destroy();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    this.settings = {
      "webhook.url": `http://127.0.0.1:${server.address().port}/orders`,
      "webhook.secret": this.#secret,
    };
    return this;
  }

  #isTooFast() {
    const now = performance.now();
    this.#lastSecond = [...this.#lastSecond.filter((at) => at > now - 1000), now];
    this.#counts.busiest_second = Math.max(this.#counts.busiest_second, this.#lastSecond.length);
    return this.#lastSecond.length > this.per_second;
  }

  #refuse(count, status) {
    this.#counts[count]++;
    return status;
  }

  #take(body, headers) {
    this.#counts.calls++;
    if (this.#isTooFast()) return this.#refuse("too_fast", 429);
    let event;
    try {
      event = new Webhook(this.#secret).verify(body, headers);
    } catch {
      return this.#refuse("forged", 401);
    }
    if (event.data.id === this.refused_order) return 503;

    const id = headers["webhook-id"];
    const tries = (this.#tries.get(id) ?? 0) + 1;
    this.#tries.set(id, tries);
    if (this.flaky && tries === 1) return 500;
    if (this.#events.has(id)) this.#counts.repeats++;
    else this.#events.set(id, event);
    return this.flaky && tries === 2 ? 0 : 204;
  }

  /** With an order, also its events in the order of their arrival. */
  report({ order } = {}) {
    const all = [...this.#events.values()];
    const events = all.filter(({ data }) => data.id === order);
    return {
      ...this.#counts,
      orders: new Set(all.map(({ data }) => data.id)).size,
      events,
      story: events.map(({ type }) => type.replace("order.", "")).join(" "),
    };
  }
}
