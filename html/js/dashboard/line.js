// A sale's lines, and the public value for which its draw may wait.

/** @import {SaleStatus} from "../types.js" */
import { send } from "../lib/api.js";
import { fill, render } from "../lib/dom.js";
import { ask, pressed } from "../lib/forms.js";
import { t } from "../lib/text.js";

/**
 * @param {SaleStatus} status
 * @param {() => Promise<void>} refresh
 */
export function showLines({ id, draw, options }, refresh) {
  const path = `/api/sales/${id}/draw`;
  const source = draw?.state === "listed" && draw.public_source;
  const rows = options.flatMap(({ label, line }) =>
    line
      ? [
          render("line-row", {
            label,
            people: t("lines.people", { length: line.length, served: line.served }),
          }),
        ]
      : [],
  );

  function askValue() {
    const text = t("lines.value.text", { source: source || "" });
    ask({ title: t("lines.value"), text, fields: render("value-fields") }, (values) =>
      send("POST", path, values).then(refresh),
    );
  }
  fill({
    "draw-state": draw && t(source ? "draw.awaits_value" : `draw.state.${draw.state}`),
    lines: rows.length > 0 && rows,
    "no-lines": rows.length === 0,
    "give-value": Boolean(source) && pressed(askValue),
  });
}
