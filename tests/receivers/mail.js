// A real SMTP server on loopback, with TLS and a password, that keeps what it is given.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { SMTPServer } from "smtp-server";

const USER = "shop";
const PASSWORD = "secret_of_the_mail_server";

function makeCertificate(folder, subjectAltName) {
  const [keyPath, path] = [join(folder, "smtp.key"), join(folder, "smtp.pem")];
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=smtp -addext subjectAltName=${subjectAltName}`;
  execFileSync("openssl", [...request.split(" "), "-keyout", keyPath, "-out", path], {
    stdio: "pipe",
  });
  return { path, key: readFileSync(keyPath), cert: readFileSync(path) };
}

/** Throws on bytes that are not whole characters. */
const decode = (base64) =>
  new TextDecoder("utf-8", { fatal: true }).decode(Buffer.from(base64, "base64"));

function parse(raw) {
  const [head, body] = raw.split("\r\n\r\n");
  const lines = head.replace(/\?=\r\n =\?/g, "?==?").replace(/\r\n /g, " ");
  const fields = lines.split("\r\n").map((line) => line.match(/^([\w-]+): (.*)$/));
  const headers = fields.map(([, name, value]) => [
    name.toLowerCase(),
    value.replace(/=\?UTF-8\?B\?(.*?)\?=/g, (_, word) => decode(word)),
  ]);
  const plain = decode(body).replaceAll("\r\n", "\n");
  return {
    ...Object.fromEntries(headers),
    header_names: headers.map(([name]) => name).join(" "),
    longest_line: Math.max(...raw.split("\r\n").map((line) => line.length)),
    text: plain,
    link: plain.match(/^http\S+$/m)?.[0],
  };
}

export class MailServer {
  mails = [];
  /** What it answers to every recipient, if not 250. */
  refusal = 0;
  refused = 0;
  sign_ins = 0;

  /** `style` is smtps or starttls; or one that must get nothing: plain or other_name. */
  async start(folder, style = "starttls") {
    const name = style === "other_name" ? "DNS:other.test" : "IP:127.0.0.1";
    const { path, key, cert } = makeCertificate(folder, name);
    this.server = new SMTPServer({
      key,
      cert,
      secure: style === "smtps",
      disabledCommands: style === "plain" ? ["STARTTLS"] : [],
      allowInsecureAuth: true, // Only the shop's own care keeps the password off a plain line.
      disableReverseLookup: true,
      closeTimeout: 1,
      onAuth: ({ username, password }, _session, done) => {
        this.sign_ins++;
        if (username === USER && password === PASSWORD) done(null, { user: USER });
        else done(new Error("Wrong password"));
      },
      onRcptTo: (_address, _session, done) => {
        if (!this.refusal) return done();
        this.refused++;
        done(Object.assign(new Error("Refused"), { responseCode: this.refusal }));
      },
      onData: async (stream, { envelope, secure }, done) => {
        const recipients = envelope.rcptTo.map(({ address }) => address).join(" ");
        this.mails.push({ ...parse(await text(stream)), recipients, secure });
        done();
      },
    });
    this.server.on("error", () => {}); // A client that distrusts the certificate hangs up.
    const socket = this.server.listen(0, "127.0.0.1");
    await once(socket, "listening");
    const scheme = style === "smtps" ? "smtps" : "smtp";
    this.settings = {
      "mail.smtp_url": `${scheme}://127.0.0.1:${socket.address().port}`,
      "mail.user": USER,
      "mail.password": PASSWORD,
      "mail.from": "shop@shop.test",
      "mail.ca_file": path,
      "mail.per_second": 100,
    };
    return this;
  }

  report({ to } = {}) {
    const mails = this.mails.filter(({ recipients }) => !to || recipients === to);
    return { mails, refused: this.refused, sign_ins: this.sign_ins };
  }

  stop() {
    return new Promise((resolve) => this.server.close(resolve));
  }
}
