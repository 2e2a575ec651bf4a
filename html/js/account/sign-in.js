/** @import {Account} from "../types.js" */
import { send } from "../lib/api.js";
import { prove } from "../lib/background.js";
import { fill, find } from "../lib/dom.js";
import { ask, field, onSubmit } from "../lib/forms.js";
import { openPage, parameter } from "../lib/page.js";
import { t } from "../lib/text.js";

const form = find("#credentials", HTMLFormElement);
let signingUp = false;

/** @param {string | null} next Followed only within the shop. */
function goOn(next) {
  sessionStorage.clear(); // An unanswered purchase belongs to whoever was signed in before.
  const target = new URL(next ?? "/", location.origin);
  location.replace(target.origin === location.origin ? target : "/");
}

/** @param {boolean} isSignUp */
function showMode(isSignUp) {
  signingUp = isSignUp;
  const mode = isSignUp ? "sign_up" : "sign_in";
  Object.assign(field(form, "password"), {
    autocomplete: isSignUp ? "new-password" : "current-password",
    minLength: isSignUp ? 8 : 0,
  });
  fill({
    heading: t(`${mode}.title`),
    lead: t(`${mode}.lead`),
    submit: t(`${mode}.title`),
    "password-hint": isSignUp,
    consent: isSignUp,
    switch: { textContent: t(`${mode}.switch`), onclick: () => showMode(!isSignUp) },
  });
}

/**
 * @param {Record<string, string>} credentials
 * @param {number | null} workBits
 */
async function signUp(credentials, workBits) {
  const name = credentials.name.trim();
  if (workBits) fill({ lead: t("sign_up.working") });
  const proof = workBits ? await prove(`sign-up:${name}`, workBits) : undefined;
  fill({ lead: t("sign_up.lead") });
  await send("POST", "/api/accounts", { ...credentials, name, proof });
}

/**
 * @param {Record<string, string>} credentials
 * @param {number | null} workBits
 */
async function submit(credentials, workBits) {
  if (signingUp) {
    await signUp(credentials, workBits);
    showMode(false); // Should the next step fail, another try must not sign up again.
  }
  await send("POST", "/api/sessions", credentials);
  goOn(parameter("next"));
}

/**
 * Arrival by a `sign_in_url`. Anybody can send such a link, so it never replaces a session unasked.
 * @param {URLSearchParams} link
 * @param {Account | null} current
 */
async function signInByLink(link, current) {
  history.replaceState(null, "", location.pathname);
  const bearer = { Authorization: `Bearer ${link.get("token")}` };
  const { id, name } = await send("GET", "/api/me", undefined, bearer);
  async function accept() {
    await send("PUT", "/api/sessions/current", undefined, bearer);
    goOn(link.get("next"));
  }
  if (!current || current.id === id) await accept();
  else
    ask(
      {
        title: t("sign_in.change"),
        text: t("sign_in.change_text", { current: current.name, name }),
      },
      accept,
    );
}

openPage(["account"], async (shop, account) => {
  showMode(false);
  fill({ switch: shop.sign_up, forgot: shop.mail });
  onSubmit(form, (credentials) => submit(credentials, shop.sign_up_work_bits));

  const link = new URLSearchParams(location.hash.slice(1));
  if (link.has("token")) await signInByLink(link, await account);
});
