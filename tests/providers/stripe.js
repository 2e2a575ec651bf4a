// Stripe Checkout. Events are signed by Stripe's own library.

import assert from "node:assert/strict";
import Stripe from "stripe";
import { FakeProvider, page, randomId, redirect } from "./fake.js";

const SECRET_KEY = "sk_test_of_the_fake";
const WEBHOOK_SECRET = "whsec_of_the_fake";
const SESSION_STATUS = { open: "open", paid: "complete", closed: "expired" };

const json = (value, status = 200, headers = {}) => ({
  status,
  headers,
  body: JSON.stringify(value),
});

export class FakeStripe extends FakeProvider {
  #replies = new Map();

  settings() {
    return {
      "stripe.secret_key": SECRET_KEY,
      "stripe.webhook_secret": WEBHOOK_SECRET,
      "stripe.base_url": this.url,
    };
  }

  failure(status, message) {
    return json({ error: { type: "invalid_request_error", message } }, status);
  }

  route(request) {
    const { method, url, headers, body } = request;
    const [, first, ...rest] = url.pathname.split("/");
    if (first !== "v1") return { act: () => this.#showPage(method, rest[0]) };

    assert.equal(headers.authorization, `Bearer ${SECRET_KEY}`);
    assert.match(headers["stripe-version"], /^\d{4}-\d\d-\d\d\.\w+$/);
    const form = Object.fromEntries(new URLSearchParams(body));
    const once = (act) => (fault) => this.#once(request, fault, act);
    if (rest[0] === "refunds") {
      if (method === "POST") return { call: "refund", act: once(() => this.#refund(form)) };
      return { call: "find", act: () => this.#findRefunds(rest[1], url.searchParams) };
    }
    if (!rest[2]) return { call: "create", act: once(() => this.#create(form)) };
    const payment = this.payments.find(({ id }) => id === rest[2]);
    if (rest[3] === "expire") return { call: "close", act: () => this.#expire(payment) };
    return { call: "query", act: () => json(this.#session(payment)) };
  }

  /** The first result under a key is replayed, even a 500. */
  #once({ headers, body }, fault, act) {
    const key = headers["idempotency-key"];
    assert(key, "no Idempotency-Key");
    if (!this.#replies.has(key)) {
      const result = fault === "fail_before" || act();
      const broken = json({ error: { type: "api_error" } }, 500, { "Stripe-Should-Retry": false });
      this.#replies.set(key, { body, reply: fault?.startsWith("fail") ? broken : result });
    }
    assert.equal(body, this.#replies.get(key).body, "a key came again with other parameters");
    return this.#replies.get(key).reply;
  }

  #create(form) {
    const lastsS = form.expires_at - Date.now() / 1000;
    assert(lastsS >= 1800 && lastsS <= 86400, "expires_at is out of range");
    assert.equal(form.mode, "payment");
    assert.equal(form["allowed_payment_method_types[0]"], "card");
    assert.match(form["line_items[0][price_data][currency]"], /^[a-z]{3}$/);
    const payment = {
      id: randomId("cs_test_"),
      state: "open",
      order: form.client_reference_id,
      amount: form["line_items[0][price_data][unit_amount]"] * form["line_items[0][quantity]"],
      currency: form["line_items[0][price_data][currency]"],
      form,
    };
    this.payments.push(payment);
    return json(this.#session(payment));
  }

  #session({ id, state, order, amount, currency, transaction, foreign, form }) {
    return {
      id,
      object: "checkout.session",
      url: state === "open" ? `${this.url}/pay/${id}` : null,
      status: SESSION_STATUS[state],
      payment_status: state === "paid" ? "paid" : "unpaid",
      amount_total: amount,
      currency: currency.toLowerCase(),
      payment_intent: transaction ?? null,
      client_reference_id: order,
      metadata: { order, checkout: form["metadata[checkout]"] },
      livemode: Boolean(foreign),
    };
  }

  #expire(payment) {
    if (payment.state !== "open") return this.failure(400, "Only an open session can be expired");
    payment.state = "closed";
    this.notify(this.paymentNotice({ ...payment }));
    return json(this.#session(payment));
  }

  #refund(form) {
    const payment = this.payments.find(({ transaction }) => transaction === form.payment_intent);
    const amount = Number(form.amount);
    if (this.mode.refunds === "refuse") return this.failure(400, "Insufficient funds");
    if (amount > payment.amount - this.refundedOf(payment))
      return this.failure(400, "The charge has already been refunded");
    const refund = this.addRefund(payment, amount, form["metadata[refund]"]);
    this.notify(this.refundNotice({ ...refund }));
    return json(this.#refundObject(refund));
  }

  #refundObject({ id, payment, amount, number, state }) {
    const metadata = number ? { refund: number } : {};
    return { id, amount, metadata, status: state, payment_intent: payment.transaction };
  }

  #findRefunds(id, query) {
    const all = this.refunds.map((refund) => this.#refundObject(refund));
    if (id) return json(all.find((refund) => refund.id === id));
    return json({ data: all.filter((one) => one.payment_intent === query.get("payment_intent")) });
  }

  async #showPage(method, id) {
    const payment = this.payments.find((one) => one.id === id);
    if (!payment) return { status: 404 };
    if (method === "GET")
      return page(`<h1>${payment.amount} ${payment.currency}</h1>
        <a href="${payment.form.cancel_url}">Back</a><form method="post"><button>Pay</button></form>`);
    await this.pay({ order: payment.order });
    return redirect(payment.form.success_url);
  }

  #event(payment, type, object, signing) {
    const payload = JSON.stringify({ id: randomId("evt_"), type, data: { object } }, null, 2);
    return () => ({
      url: new URL("/api/payments/stripe/notifications", payment.form.success_url),
      body: payload,
      headers: {
        "Stripe-Signature": Stripe.webhooks.generateTestHeaderString({
          payload,
          secret: signing === "wrong" ? "whsec_other" : WEBHOOK_SECRET,
          timestamp: Math.floor(Date.now() / 1000) - (signing === "stale" ? 301 : 0),
        }),
      },
    });
  }

  paymentNotice(payment, signing) {
    const type = `checkout.session.${payment.state === "paid" ? "completed" : "expired"}`;
    return this.#event(payment, type, this.#session(payment), signing);
  }

  refundNotice(refund) {
    return this.#event(refund.payment, "refund.updated", this.#refundObject(refund));
  }

  /** A refund in the dashboard, of which only the charge's total is announced. */
  async refundCharge({ order, amount }) {
    const payment = this.paidFor(order);
    this.addRefund(payment, amount);
    const charge = { payment_intent: payment.transaction, amount_refunded: amount };
    await this.notify(this.#event(payment, "charge.refunded", charge));
  }

  async dispute({ order, status }) {
    const payment = this.paidFor(order);
    const { transaction, amount } = payment;
    const dispute = { id: `du_${order}`, payment_intent: transaction, amount, status };
    const type = `charge.dispute.${status === "needs_response" ? "created" : "closed"}`;
    await this.notify(this.#event(payment, type, dispute));
  }
}
