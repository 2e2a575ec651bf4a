import { send } from "../lib/api.js";
import { phaseOf } from "../lib/clock.js";
import { fill } from "../lib/dom.js";
import { ask, pressed } from "../lib/forms.js";
import { t } from "../lib/text.js";
import { windowFields } from "../merchant/window-fields.js";

/**
 * @param {import("../types.js").Sale} sale
 * @param {() => Promise<void>} refresh
 */
export function showControls(sale, refresh) {
  const path = `/api/sales/${sale.id}`;
  const phase = phaseOf(sale);

  /** @param {object} changes */
  const change = (changes) => send("PATCH", path, changes).then(refresh);
  const close = () => send("POST", `${path}/close`).then(refresh);

  function reschedule() {
    const times = windowFields(sale);
    ask({ title: t("dashboard.reschedule"), fields: times.element }, () => change(times.value()));
  }

  const isWaiting = phase === "upcoming" || (phase === "running" && sale.paused);
  fill({
    "open-soon":
      isWaiting &&
      (sale.draw?.state ?? "entering") === "entering" &&
      pressed(() => change({ opens_in_s: 5, paused: false })),
    pause: phase !== "closed" && {
      textContent: t(sale.paused ? "dashboard.resume" : "dashboard.pause"),
      ...pressed(() => change({ paused: !sale.paused })),
    },
    reschedule: pressed(reschedule),
    close:
      phase !== "closed" &&
      pressed(() => ask({ title: t("dashboard.close"), text: t("dashboard.close.text") }, close)),
  });
}
