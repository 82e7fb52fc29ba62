// Where a crawl's requests went, by the shape of their URLs.

import { crawlPath, get, post } from "./api.js";
import { fill, h } from "./dom.js";
import { number } from "./format.js";
import { t } from "./language.js";
import { loader } from "./loader.js";
import { card, empty, pill, table, waiting, warning, whyLink } from "./parts.js";

const MOST_SHAPES = 100;
// The report reads every URL of the crawl.
const [REST_MS, THRIFT, PATIENCE_SECONDS] = [3000, 20, 3600];

export function reportCard(name) {
  const [list, error] = [h("div.report", {}, waiting()), h("div", { role: "alert" })];
  let report, deny;
  const draw = () => [shapeTable(report.shapes, deny), explored(report.explored)];
  const ask = async () => (report = await get(crawlPath(name, "report"), {}, PATIENCE_SECONDS));
  const load = loader(list, ask, draw, REST_MS, THRIFT);

  list.addEventListener("click", async (event) => {
    const button = event.target.closest("button[value]");
    if (!button || button.ariaDisabled) return;
    try {
      ({ deny } = await post(crawlPath(name, "deny"), { pattern: button.value }));
      fill(list, draw());
      fill(error);
    } catch (refusal) {
      fill(error, h("div.padded", {}, warning(refusal.message)));
    }
  });

  // `version` differs whenever the report may.
  function update(version, denied) {
    deny = denied;
    return load(version);
  }
  return { node: card(t("Where the requests went"), null, error, list), update };
}

function shapeTable(shapes, deny) {
  if (!shapes.length) return empty(t("No request yet"), t("The report follows the first pages."));
  // The wasteful ones must not be lost among the many small shapes.
  const shown = shapes.filter((one, at) => at < MOST_SHAPES || one.deny);
  const rest = shapes.length - shown.length;
  const columns = [
    [t("URL shape"), "wide"],
    [t("Requests"), "number"],
    [t("Stored"), "number"],
    [t("Duplicates"), "number", "roomy"],
    [t("Skipped"), "number", "roomy"],
  ];
  const row = (one) => [
    [
      h("code", {}, one.host + one.shape),
      h("small", {}, whyLink(one.example)),
      one.deny && denial(one.deny, `|${deny}|`.includes(`|${one.deny}|`)),
    ],
    number(one.requests),
    number(one.stored),
    number(one.duplicates),
    number(one.skipped),
  ];
  return [
    table(columns, shown.map(row)),
    rest > 0 && h("p.padded.muted", {}, t("and {n} more", { n: rest })),
  ];
}

// The button stays when it has been pressed, so that the keyboard keeps its place.
function denial(pattern, denied) {
  const attributes = { value: pattern, "aria-disabled": denied && "true" };
  return h(
    "div.denial",
    {},
    pill(t("wasteful"), "warn"),
    h("button", attributes, denied ? t("Denied") : t("Deny these URLs")),
    h("code.muted", {}, pattern),
  );
}

function explored(hosts) {
  if (!hosts.length) return null;
  const columns = [[t("Explored host"), "wide"], [t("State")], [t("Requests"), "number"], [t("Stored"), "number"]];
  const row = (one) => [
    one.host,
    one.adopted ? pill(t("adopted"), "good") : pill(one.on_trial ? t("on trial") : t("not adopted")),
    number(one.requests),
    number(one.stored),
  ];
  return table(columns, hosts.map(row));
}
