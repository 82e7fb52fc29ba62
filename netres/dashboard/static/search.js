// Search, and with no words the newest items.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { bytes, number, readable, sum, time } from "./format.js";
import { loader } from "./loader.js";
import { TYPES, empty, finder, heading, input, itemLink, message, pager } from "./parts.js";
import { startLink, typeTag } from "./parts.js";

export function searchPage(values, terms) {
  const { type, host } = values;
  const q = values.q?.trim();
  const [list, indexing] = [h("section.card", {}, h("p.padded.muted", {}, "Looking…")), h("div")];
  let found = { rows: [], pending: 0 };

  function draw({ results, items, next, pending = 0 }) {
    found = { rows: results ?? items, pending };
    return [
      h("header", {}, h("h2", {}, q ? "Best matches" : "Newest items")),
      found.rows.length
        ? h("ol.results", {}, found.rows.map(result))
        : nothing(q, type || host, pending),
      q
        ? pager("search", values, "offset", next, "Next page")
        : pager("search", values, "before", next, "Older"),
    ];
  }
  const load = loader(list, () => get(q ? "search" : "items", values), draw);

  function update(status) {
    if (status) fill(indexing, progress(status));
    // An answer from part of the index is asked for again, but not while it is being read.
    const caughtUp = found.pending > 0 && status?.index.pending === 0;
    load(caughtUp || (!found.rows.length && (found.pending > 0 || status?.workers.length > 0)));
  }

  const option = (name) => h("option", { value: name, selected: name === type }, TYPES[name]);
  const types = h(
    "select",
    { name: "type", "aria-label": "Type" },
    h("option", { value: "" }, "All types"),
    terms.types.map(option),
  );
  const form = finder(
    "search",
    "Search",
    input("q", "Words, in Chinese or English", q, {
      type: "search",
      "data-focus": !(q || type || host),
    }),
    types,
    input("host", "Host", host, { class: "short" }),
  );
  return { node: h("div.page.narrow", {}, heading("Search"), form, indexing, list), update };
}

function progress({ counts, workers, index: { pending, error } }) {
  if (error) return h("p.notice", {}, h("span", {}, "Indexing is held up. ", message(error)));
  const total = sum(Object.values(counts));
  const done = Math.max(0, total - pending);
  const text = `Indexing: ${number(done)} of ${number(total)} items can be found`;
  if (!pending && !workers.length) return null; // in a crawl it stays, or the list would jump
  return h("label.indexing", {}, h("progress", { max: total, value: done }), text);
}

function nothing(q, filtered, pending) {
  if (pending)
    return empty("No match yet", "Items are being indexed. Matches will appear by themselves.");
  if (filtered) return empty("Nothing matches", "Try all types and no host.");
  if (q) return empty("Nothing matches", "An item must have every word. Try fewer.");
  return empty("Nothing is collected yet", "A crawl fills this page.", startLink());
}

function result(item) {
  const about =
    item.fetched_at &&
    `${item.gone ? "gone · " : ""}${bytes(item.size)} · ${time(item.fetched_at)}`;
  return h(
    "li",
    {},
    h("h3", {}, itemLink(item)),
    h(
      "div.source",
      {},
      typeTag(item.pagetype),
      h("span.url", {}, readable(item.url)),
      about && h("span.roomy", {}, about),
    ),
    item.snippet && h("p", { dir: "auto" }, marked(item.snippet, item.marks)),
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
