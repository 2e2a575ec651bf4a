// Runs a receiver for the scenarios: node main.js webhook, or node main.js mail STYLE.
// It prints the address of its controls, where /set assigns properties and /report reads.

import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const [kind, style] = process.argv.slice(2);
const Receiver =
  kind === "mail"
    ? (await import("./mail.js")).MailServer
    : (await import("./webhook.js")).Warehouse;
const receiver = await new Receiver().start(process.cwd(), style);

const controls = createServer(async (request, response) => {
  const values = await json(request);
  if (request.url === "/set") Object.assign(receiver, values);
  response.setHeader("Content-Type", "application/json");
  response.end(
    JSON.stringify(request.url === "/report" ? receiver.report(values) : receiver.settings),
  );
}).listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${controls.address().port}`));
