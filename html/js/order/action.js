import { send } from "../lib/api.js";
import { render } from "../lib/dom.js";
import { ask, pressed } from "../lib/forms.js";
import { t } from "../lib/text.js";

/**
 * Makes the slot values of buttons that ask, and then post to one of an order's routes.
 * @param {string} orderId
 * @param {string} area The dialog's words are `AREA.ACTION` and `AREA.ACTION.text`.
 * @param {() => Promise<void>} refresh
 * @returns {(action: string, fieldsTemplate?: string) => Record<string, unknown>}
 */
export function orderActions(orderId, area, refresh) {
  return (action, fieldsTemplate) =>
    pressed(() => {
      const fields = fieldsTemplate ? render(fieldsTemplate) : undefined;
      ask(
        { title: t(`${area}.${action}`), text: t(`${area}.${action}.text`), fields },
        async (values) => {
          await send("POST", `/api/orders/${orderId}/${action}`, fields && values);
          await refresh();
        },
      );
    });
}
