// A list of items, as search and an update's changes show it.

import { h } from "./dom.js";
import { bytes, day, readable, time } from "./format.js";
import { t } from "./language.js";
import { dotted, itemLink, pill, typeTag } from "./parts.js";

export const resultList = (items) => h("ol.results", {}, items.map(result));

export function itemMarks(item) {
  const copy = item.duplicate_of ? t("duplicate") : item.near_duplicate_of && t("near-duplicate");
  return [item.gone && pill(t("gone"), "warn"), copy && pill(copy)];
}

function result(item) {
  const about = dotted([
    item.author && h("bdi", {}, item.author),
    item.published && day(item.published),
    item.fetched_at && bytes(item.size),
    item.fetched_at && t("fetched {time}", { time: time(item.fetched_at) }),
  ]);
  return h(
    "li",
    {},
    h("h3", {}, itemLink(item)),
    h(
      "div.source",
      {},
      typeTag(item.pagetype),
      itemMarks(item),
      h("span.url", {}, readable(item.url)),
    ),
    item.snippet && h("p", { dir: "auto" }, marked(item.snippet, item.marks)),
    about.length > 0 && h("small", {}, about),
  );
}

// The marks count code points, and a JavaScript string does not.
function marked(snippet, marks) {
  const letters = [...snippet];
  const edges = [0, ...marks.flat(), letters.length];
  return edges.slice(1).map((end, at) => {
    const text = letters.slice(edges[at], end).join("");
    return at % 2 ? h("mark", {}, text) : text;
  });
}
