import { MailServer } from "../receivers/mail.js";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  PASSWORD,
  PHONE,
  act,
  button,
  expect,
  expectUsable,
  fillIn,
  headline,
  test as withoutMail,
} from "./support/fixtures.js";

const test = withoutMail.extend({
  mailServer: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads its needs from the pattern.
    async ({}, use) => {
      const folder = await mkdtemp(join(tmpdir(), "seckill-mail-"));
      const server = await new MailServer().start(folder);
      await use(server);
      await server.stop();
      await rm(folder, { recursive: true });
    },
    { scope: "worker" },
  ],
  settings: [({ mailServer }, use) => use(mailServer.settings), { scope: "worker" }],
});

async function awaitMail(server, to, subject) {
  const find = () => server.report({ to }).mails.find((mail) => mail.subject === subject);
  await expect.poll(find).toBeTruthy();
  return find();
}

test("a buyer confirms an address on another device, and passes the gate", async ({
  mailServer,
  merchant,
  buyer,
  visit,
}) => {
  const product = await merchant.api("POST", "/api/products", { name: "Field kettle" });
  const office = await visit(merchant, `/merchant/new-sale?product=${product.id}`);
  await fillIn(office, { "Sale price": "19", Stock: "5" });
  await office.getByLabel("Only buyers with a confirmed email address").check();
  await button(office, "Create sale").click();
  await office.waitForURL(/merchant\/sale\?id=/);
  const sale = { page: `/sale${new URL(office.url()).search}` };
  await office.close();

  const page = await visit(buyer, sale.page, { viewport: PHONE, timezoneId: "Asia/Kolkata" });
  await button(page, "Buy now").click();
  await expect(page.getByText("This sale needs a confirmed email address.")).toBeVisible();
  await expectUsable(page);
  const reminder = page.getByRole("link", { name: "Confirm an email address to take part" });
  await reminder.click();
  await fillIn(page, { "Email address": "ann@buyer.test", "Your password": PASSWORD });
  await button(page, "Send link").click();
  await expect(page.getByText("We sent a link to ann@buyer.test")).toBeVisible();
  await expectUsable(page);

  await page.goto(sale.page);
  await expect(reminder).toBeVisible();
  const { link } = await awaitMail(mailServer, "ann@buyer.test", "Confirm your address");
  const elsewhere = await visit(null, link, { viewport: PHONE });
  await button(elsewhere, "Confirm").click();
  await expect(elsewhere.getByText("ann@buyer.test is confirmed.")).toBeVisible();
  await expectUsable(elsewhere);

  await expect(reminder).toBeHidden();
  await button(page, "Buy now").click();
  const won = await awaitMail(mailServer, "ann@buyer.test", "You won: please pay in time");
  expect(won.text).toMatch(/pay USD 19\.00 by [\d-]+ [\d:]+ \(UTC\+05:30\)/);
  await expect(page).toHaveURL(won.link);

  await page.goto("/account");
  await act(page, "Remove address");
  await expect(page.getByText("Optional. With an address")).toBeVisible();
});

test("a Chinese buyer resets a forgotten password", async ({ mailServer, buyer, visit }) => {
  const chinese = { viewport: PHONE, locale: "zh-CN" };
  const first = await visit(buyer, "/account", chinese);
  await fillIn(first, { 邮箱地址: "mei@buyer.test", 账户密码: PASSWORD });
  await button(first, "发送链接").click();
  await first.goto((await awaitMail(mailServer, "mei@buyer.test", "请确认你的邮箱")).link);
  await button(first, "确认").click();
  await expect(first.getByText("mei@buyer.test 已确认。")).toBeVisible();

  const page = await visit(null, "/sign-in", chinese);
  await page.getByRole("link", { name: "忘记密码？" }).click();
  await fillIn(page, { 邮箱地址: "Mei@buyer.test" });
  await button(page, "发送链接").click();
  await expect(page.getByText("重置链接即将送达")).toBeVisible();
  await expectUsable(page);
  const { link } = await awaitMail(mailServer, "mei@buyer.test", "重置密码");
  await page.goto(link);
  await fillIn(page, { 新密码: "a newer password" });
  await expectUsable(page);
  await button(page, "保存并登录").click();
  await expect(headline(page)).toHaveText(buyer.name);

  await first.goto("/account");
  await expect(first).toHaveURL(/sign-in/);
  await first.goto(link);
  await fillIn(first, { 新密码: "yet another password" });
  await button(first, "保存并登录").click();
  await expect(first.getByText("此链接已使用或已过期。")).toBeVisible();
});

withoutMail("a shop without a mail server offers no mail", async ({ buyer, visit }) => {
  const page = await visit(buyer, "/account");
  await expect(button(page, "Change password")).toBeVisible();
  await expect(page.getByLabel("Email address")).toBeHidden();
  await page.goto("/sign-in");
  await expect(button(page, "Sign in")).toBeVisible();
  await expect(page.getByText("Forgot your password?")).toBeHidden();
});
