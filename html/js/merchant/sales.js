import { setClock } from "../lib/clock.js";
import { showList } from "../lib/list.js";
import { t } from "../lib/text.js";
import { openOfficePage } from "./office.js";
import { saleRow } from "./sale-row.js";

openOfficePage(["products"], async () => {
  await setClock();
  await showList({ path: "/api/merchant/sales", row: saleRow, empty: t("sales.empty") });
});
