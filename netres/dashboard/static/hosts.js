// The hosts, with their errors and back-off.

import { get, pageUrl } from "./api.js";
import { h } from "./dom.js";
import { duration, number } from "./format.js";
import { loader } from "./loader.js";
import { empty, finder, heading, input, pill, table } from "./parts.js";

const MOST = 200;

export function hostsPage({ q }) {
  const list = h("section.card");
  const draw = ({ hosts }) => [
    hostTable(hosts, q),
    hosts.length === MOST && h("footer.muted", {}, `The first ${MOST}. Filter to find another.`),
  ];
  const load = loader(list, () => get("hosts", { q, limit: MOST }), draw, 2500);
  const node = h(
    "div.page",
    {},
    heading("Hosts", "The troubled ones first, then the busiest."),
    finder("hosts", "Filter", input("q", "Part of a host name", q)),
    list,
  );
  return { node, update: () => load() };
}

export function hostTable(hosts, filter) {
  if (!hosts.length && filter) return empty("No such host", "Try a shorter part of its name.");
  if (!hosts.length) return empty("No host yet", "A crawl's seeds bring the first ones.");
  const bad = (n) => h(n ? "span.bad" : "span.muted", {}, number(n));
  return table(
    [
      "Host.wide",
      "State",
      "Stored.number",
      "Queued.number.roomy",
      "Errors.number",
      "Failed URLs.number.roomy",
    ],
    hosts.map((one) => [
      [
        h("a", { href: pageUrl("search", { host: one.host }) }, one.host),
        one.detail && h("small", {}, one.detail),
      ],
      state(one),
      number(one.stored),
      number(one.queued),
      bad(one.errors),
      bad(one.lost),
    ]),
  );
}

function state({ verdict, resting, queued }) {
  if (verdict) return pill(verdict, "bad");
  if (resting) return pill(`back-off ${duration(resting)}`, "warn");
  return queued ? pill("queued", "busy") : pill("done");
}
