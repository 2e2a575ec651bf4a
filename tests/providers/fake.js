// What both fake providers share: their books, their faults, and the orders that a test gives them.

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, request as httpRequest } from "node:http";
import { text } from "node:stream/consumers";

const DELAY_MS = 3000;

export const randomId = (prefix = "") => prefix + randomBytes(12).toString("hex");

export const page = (html) => ({
  status: 200,
  headers: { "Content-Type": "text/html" },
  body: `<!doctype html><title>Provider</title>${html}`,
});

export const redirect = (url) => ({ status: 303, headers: { Location: url }, body: "" });

const sum = (items) => items.reduce((total, { amount }) => total + amount, 0);

/**
 * A subclass speaks a protocol: `route`, `failure`, `paymentNotice` and `refundNotice`.
 * A payment is open, paid or closed; a refund is pending, succeeded or failed.
 */
export class FakeProvider {
  payments = [];
  refunds = [];
  mode = {
    notices: "send", // or drop, or hold
    refunds: "succeed", // or pend, or refuse
    down: false, // or refuse, or hang
    per_second: Infinity,
  };
  /** What the shop did that the real provider would refuse. It must stay empty. */
  complaints = [];
  #faults = [];
  #held = [];
  #calls = {};
  #arrivals = [];

  async start() {
    this.server = createServer((request, response) => this.#serve(request, response));
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.server.address().port}`;
    return this;
  }

  stop() {
    this.server.close();
    this.server.closeAllConnections();
  }

  async #serve(incoming, response) {
    const url = new URL(incoming.url, this.url);
    const body = await text(incoming).catch(() => "");
    const request = { url, body, method: incoming.method, headers: incoming.headers };
    const [, first, order] = url.pathname.split("/");
    let reply;
    try {
      reply =
        first === "control"
          ? { status: 200, body: JSON.stringify((await this[order](JSON.parse(body))) ?? {}) }
          : await this.#answer(request);
    } catch (error) {
      this.complaints.push(`${request.method} ${url.pathname}: ${error.message}`);
      reply = this.failure(400, error.message);
    }
    if (reply === "drop") response.destroy();
    else if (reply !== "hang")
      response
        .writeHead(reply.status, { "Content-Type": "application/json", ...reply.headers })
        .end(reply.body);
  }

  async #answer(request) {
    const { call, act } = this.route(request);
    if (!call) return act(); // A page for the buyer.
    this.#calls[call] = (this.#calls[call] ?? 0) + 1;
    if (this.mode.down) return this.mode.down === "hang" ? "hang" : "drop";
    if (this.#isOverLimit()) return this.failure(429, "Too many calls");

    const index = this.#faults.findIndex((fault) => fault.call === call);
    const { kind } = index < 0 ? {} : this.#faults.splice(index, 1)[0];
    if (kind === "refuse") return this.failure(400, "Not allowed");
    const reply = await act(kind);
    if (kind === "delay") await new Promise((resolve) => setTimeout(resolve, DELAY_MS));
    return kind === "lose_reply" ? "drop" : reply;
  }

  #isOverLimit() {
    const now = performance.now();
    this.#arrivals = this.#arrivals.filter((at) => now - at < 1000);
    if (this.#arrivals.length < this.mode.per_second) {
      this.#arrivals.push(now);
      return false;
    }
    this.#calls.over_limit = (this.#calls.over_limit ?? 0) + 1;
    return true;
  }

  /** A notice is a function that signs afresh, and gives {url, headers, body}. */
  async post(notice) {
    const { url, headers, body } = notice();
    try {
      // Not `fetch`, which costs more to load than the rest of a fake.
      const outgoing = httpRequest(url, { method: "POST", headers, agent: false }).end(body);
      const [reply] = await once(outgoing, "response");
      await text(reply);
      return reply.statusCode;
    } catch {
      return 0;
    }
  }

  /** One that the shop does not take is held, to be delivered again. */
  async notify(notice) {
    if (this.mode.notices === "drop") return;
    if (this.mode.notices === "hold" || (await this.post(notice)) !== 200) this.#held.push(notice);
  }

  refundedOf(payment) {
    return sum(this.refunds.filter((one) => one.payment === payment && one.state !== "failed"));
  }

  addRefund(payment, amount, number) {
    const state = this.mode.refunds === "pend" ? "pending" : "succeeded";
    const refund = { id: randomId("re_"), payment, amount, number, state };
    this.refunds.push(refund);
    return refund;
  }

  #paymentsOf = (order) => this.payments.filter((payment) => payment.order === order);

  paidFor = (order) => this.#paymentsOf(order).findLast(({ state }) => state === "paid");

  // The rest are a test's orders. Each is also POST /control/NAME, with its argument as JSON.

  set(mode) {
    Object.assign(this.mode, mode);
  }

  /** Spoils the next such call: lose_reply, delay, refuse, fail_before or fail_after. */
  fault(fault) {
    this.#faults.push(fault);
  }

  /** Pays an order's newest payment, if that is open. */
  async pay({ order, tamper }) {
    const payment = this.#paymentsOf(order).at(-1);
    if (payment.state !== "open") return { paid: false };
    Object.assign(payment, { state: "paid", transaction: randomId("pi_") }, tamper);
    await this.notify(this.paymentNotice({ ...payment }));
    return { paid: true };
  }

  async payAll() {
    const open = this.payments.filter(({ state }) => state === "open");
    await Promise.all(open.map(({ order }) => this.pay({ order })));
  }

  /** Claims that an open payment is paid, with one thing wrong. */
  async forge({ order, tamper, signing }) {
    const payment = { ...this.#paymentsOf(order).at(-1), state: "paid", transaction: randomId() };
    return { status: await this.post(this.paymentNotice({ ...payment, ...tamper }, signing)) };
  }

  /** Sends what was held: the newest first, and each twice at once. */
  async deliver() {
    const statuses = [];
    for (const notice of this.#held.splice(0).reverse())
      statuses.push(...(await Promise.all([this.post(notice), this.post(notice)])));
    return { sent: statuses.length, taken: statuses.filter((status) => status === 200).length };
  }

  /** As if in the provider's own dashboard. */
  async refundOutside({ order, amount }) {
    await this.notify(this.refundNotice({ ...this.addRefund(this.paidFor(order), amount) }));
  }

  async settleRefund({ order, state }) {
    const refund = this.refunds.findLast(({ payment }) => payment.order === order);
    refund.state = state;
    await this.notify(this.refundNotice({ ...refund }));
  }

  /** Of one order, or of all. */
  books({ order }) {
    const payments = order ? this.#paymentsOf(order) : this.payments;
    const inState = (state) => payments.filter((payment) => payment.state === state);
    const refunds = this.refunds.filter(({ payment }) => payments.includes(payment));
    return {
      payments: payments.length,
      open: inState("open").length,
      paid: sum(inState("paid")),
      refunds: refunds.length,
      refunded: sum(refunds.filter(({ state }) => state === "succeeded")),
      calls: { create: 0, query: 0, close: 0, refund: 0, over_limit: 0, ...this.#calls },
      complaints: this.complaints.join("\n"),
    };
  }
}
