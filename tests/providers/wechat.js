// WeChat Pay v3 and the silent sign-in. wechatpay-axios-plugin signs, verifies and encrypts.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import wechatpay from "wechatpay-axios-plugin";
import { FakeProvider, page, randomId, redirect } from "./fake.js";
import { keysOf } from "./keys.js";

const { Aes, Formatter, Rsa } = wechatpay;

const APP_ID = "wx0123456789abcdef";
const APP_SECRET = "app_secret_of_the_fake";
const MERCHANT_ID = "1900000001";
const SERIAL = "5157F09EFDC096DE15EBE81A47057A72";
const KEY_ID = "PUB_KEY_ID_0100000001";
const API_KEY = "api_v3_key_of_the_fake_012345678";
const TRADE_STATE = { open: "NOTPAY", paid: "SUCCESS", closed: "CLOSED" };
const REFUND_STATUS = {
  pending: "PROCESSING",
  succeeded: "SUCCESS",
  failed: "CLOSED",
};

export class FakeWeChat extends FakeProvider {
  #merchant = keysOf("merchant");
  #platform = keysOf("platform");
  #codes = new Set();

  /** Writes the merchant's two key files into `folder`. */
  settings({ folder }) {
    const save = (name, key, type) => {
      writeFileSync(join(folder, name), key.export({ type, format: "pem" }));
      return join(folder, name);
    };
    return {
      "shop.currency": "CNY",
      "wechat.app_id": APP_ID,
      "wechat.app_secret": APP_SECRET,
      "wechat.merchant_id": MERCHANT_ID,
      "wechat.certificate_serial": SERIAL,
      "wechat.private_key": save("apiclient_key.pem", this.#merchant.privateKey, "pkcs8"),
      "wechat.public_key_id": KEY_ID,
      "wechat.public_key": save("pub_key.pem", this.#platform.publicKey, "spki"),
      "wechat.api_v3_key": API_KEY,
      "wechat.base_url": this.url,
      "wechat.authorize_base_url": this.url,
      "wechat.token_base_url": this.url,
    };
  }

  failure(status, message, code = status === 429 ? "FREQUENCY_LIMITED" : "INVALID_REQUEST") {
    return { status, body: JSON.stringify({ code, message }) };
  }

  #signed(value, signing) {
    const body = value ? JSON.stringify(value) : "";
    const nonce = Formatter.nonce();
    const timestamp = Formatter.timestamp() - (signing === "stale" ? 301 : 0);
    const { privateKey } = signing === "wrong" ? this.#merchant : this.#platform;
    const signature = Rsa.sign(Formatter.response(timestamp, nonce, body), privateKey);
    const headers = {
      "Wechatpay-Timestamp": timestamp,
      "Wechatpay-Nonce": nonce,
      "Wechatpay-Serial": KEY_ID,
      "Wechatpay-Signature": (signing === "probe" ? "WECHATPAY/SIGNTEST/" : "") + signature,
    };
    return { status: value ? 200 : 204, headers, body };
  }

  #verify({ method, url, headers, body }) {
    const [scheme, list] = headers.authorization.split(" ");
    const parts = Object.fromEntries([...list.matchAll(/(\w+)="([^"]*)"/g)].map((m) => m.slice(1)));
    assert.deepEqual(
      [scheme, parts.mchid, parts.serial_no, headers["wechatpay-serial"], headers.accept],
      ["WECHATPAY2-SHA256-RSA2048", MERCHANT_ID, SERIAL, KEY_ID, "application/json"],
    );
    assert(headers["user-agent"] && Math.abs(parts.timestamp - Formatter.timestamp()) < 300);
    const path = url.pathname + url.search;
    const message = Formatter.request(method, path, parts.timestamp, parts.nonce_str, body);
    assert(Rsa.verify(message, parts.signature, this.#merchant.publicKey), "wrong signature");
    assert.doesNotMatch(body, /:null|[\u{10000}-\u{10ffff}]/u);
  }

  route(request) {
    const { url } = request;
    const [, first, area, , product, last] = url.pathname.split("/");
    if (first === "sns") return { call: "identify", act: () => this.#identify(url.searchParams) };
    if (first === "connect") return { act: () => this.#authorize(url.searchParams) };
    if (first !== "v3") return { act: () => this.#showH5(request) };

    this.#verify(request);
    const to = (call, act) => ({
      call,
      act: (fault) => {
        const reply = fault === "fail_before" || act(fault);
        return fault?.startsWith("fail") ? this.failure(500, "", "SYSTEM_ERROR") : reply;
      },
    });
    if (area === "refund" && last) return to("find", () => this.#findRefund(last));
    if (area === "refund") return to("refund", () => this.#refund(JSON.parse(request.body)));
    if (!last) return to("create", (fault) => this.#create(product, request.body, fault));
    const payment = this.payments.find(({ id }) => id === last);
    if (url.pathname.endsWith("/close")) return to("close", () => this.#close(payment));
    return to("query", () => this.#signed(this.#transaction(payment)));
  }

  #authorize(query) {
    const names = ["appid", "redirect_uri", "response_type", "scope", "state"];
    assert.deepEqual([...query.keys()], names);
    assert.equal(query.get("scope"), "snsapi_base");
    const code = randomId();
    this.#codes.add(code);
    return redirect(`${query.get("redirect_uri")}&code=${code}&state=${query.get("state")}`);
  }

  #identify(query) {
    assert.deepEqual([query.get("appid"), query.get("secret")], [APP_ID, APP_SECRET]);
    const isGood = this.#codes.delete(query.get("code"));
    const reply = isGood ? { openid: "o-buyer" } : { errcode: 40029, errmsg: "invalid code" };
    return { status: 200, body: JSON.stringify(reply) };
  }

  #create(product, body, fault) {
    const { appid, mchid, out_trade_no: id, amount, attach, ...rest } = JSON.parse(body);
    assert.deepEqual([appid, mchid, amount.currency], [APP_ID, MERCHANT_ID, "CNY"]);
    assert.match(id, /^[\w*-]{6,32}$/);
    assert.match(rest.time_expire, /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\+08:00$/);
    assert(Date.parse(rest.time_expire) > Date.now(), "time_expire has passed");
    assert(rest.description && Buffer.byteLength(rest.description) <= 127, "bad description");
    assert.equal(rest.payer?.openid, product === "jsapi" ? "o-buyer" : undefined);
    assert.equal(rest.scene_info?.payer_client_ip, product === "h5" ? "127.0.0.1" : undefined);

    const earlier = this.payments.find((payment) => payment.id === id);
    assert.equal(body, earlier?.body ?? body, "a number came again with other parameters");
    const terms = { order: attach, amount: amount.total, currency: amount.currency };
    if (!earlier) this.payments.push({ id, state: "open", ...terms, body, ...rest });
    const targets = {
      native: { code_url: `weixin://wxpay/bizpayurl?pr=${id}` },
      h5: { h5_url: `${this.url}/h5?prepay_id=${id}` },
      jsapi: { prepay_id: id },
    };
    return this.#signed(targets[product], fault);
  }

  #transaction({ id, state, order, amount, currency, transaction, foreign }) {
    return {
      appid: APP_ID,
      mchid: foreign ? "1900000002" : MERCHANT_ID,
      out_trade_no: id,
      attach: order,
      trade_state: TRADE_STATE[state],
      transaction_id: transaction,
      amount: transaction && { total: amount, payer_total: amount - 1, currency },
    };
  }

  #close(payment) {
    if (payment.state === "paid") return this.failure(400, "Paid", "ORDERPAID");
    payment.state = "closed";
    return this.#signed(null);
  }

  #refund({ out_trade_no, out_refund_no, amount }) {
    const payment = this.payments.find(({ id }) => id === out_trade_no);
    assert.deepEqual([amount.total, amount.currency], [payment.amount, "CNY"]);
    if (!this.refunds.some(({ number }) => number === out_refund_no)) {
      if (this.mode.refunds === "refuse")
        return this.failure(403, "Insufficient funds", "NOT_ENOUGH");
      if (amount.refund > payment.amount - this.refundedOf(payment))
        return this.failure(400, "Already refunded");
      const refund = this.addRefund(payment, amount.refund, out_refund_no);
      if (refund.state !== "pending") this.notify(this.refundNotice({ ...refund }));
    }
    return this.#findRefund(out_refund_no);
  }

  #refundObject({ id, payment, amount, number, state }, statusKey) {
    return {
      refund_id: id,
      out_refund_no: number ?? `console-${id}`,
      transaction_id: payment.transaction,
      out_trade_no: payment.id,
      amount: { total: payment.amount, refund: amount },
      [statusKey]: REFUND_STATUS[state],
    };
  }

  #findRefund(number) {
    const refund = this.refunds.find((one) => one.number === number);
    if (!refund) return this.failure(404, "No such refund", "RESOURCE_NOT_EXISTS");
    return this.#signed(this.#refundObject(refund, "status"));
  }

  async #showH5({ method, url, headers }) {
    const payment = this.payments.find(({ id }) => id === url.searchParams.get("prepay_id"));
    if (!payment) return { status: 404 };
    assert(headers.referer, "H5 needs a Referer");
    if (method === "GET") return page(`<form method="post"><button>Pay</button></form>`);
    await this.pay({ order: payment.order });
    return redirect(url.searchParams.get("redirect_url"));
  }

  #notice(payment, event_type, content, signing) {
    const resource = { algorithm: "AEAD_AES_256_GCM", nonce: Formatter.nonce(12) };
    resource.associated_data = event_type.split(".")[0].toLowerCase();
    const { nonce, associated_data } = resource;
    const plain = JSON.stringify(content);
    resource.ciphertext = Aes.AesGcm.encrypt(plain, API_KEY, nonce, associated_data);
    const event = { id: randomId(), event_type, resource_type: "encrypt-resource", resource };
    return () => ({ url: payment.notify_url, ...this.#signed(event, signing) });
  }

  paymentNotice(payment, signing) {
    return this.#notice(payment, "TRANSACTION.SUCCESS", this.#transaction(payment), signing);
  }

  refundNotice(refund) {
    const content = { mchid: MERCHANT_ID, ...this.#refundObject(refund, "refund_status") };
    return this.#notice(refund.payment, `REFUND.${content.refund_status}`, content);
  }

  /** What WeChat's own browser does with the arguments of getBrandWCPayRequest. */
  payInApp({ appId, timeStamp, nonceStr, package: pack, signType, paySign }) {
    const message = Formatter.joinedByLineFeed(appId, timeStamp, nonceStr, pack);
    assert(signType === "RSA" && Rsa.verify(message, paySign, this.#merchant.publicKey));
    return this.pay(this.payments.find(({ id }) => pack === `prepay_id=${id}`));
  }
}
