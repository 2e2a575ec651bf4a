// Runs a fake provider for the scenarios, and prints its address: node main.js stripe|wechat

const Fake =
  process.argv[2] === "stripe"
    ? (await import("./stripe.js")).FakeStripe
    : (await import("./wechat.js")).FakeWeChat;

console.log((await new Fake().start()).url);
