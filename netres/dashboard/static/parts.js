// The pieces that several pages share.

import { pageUrl } from "./api.js";
import { h } from "./dom.js";
import { readable, sentence, words } from "./format.js";

export const TYPES = {
  webpage: "Pages",
  quiz: "Questions",
  pdf: "PDF",
  doc: "Word",
  ppt: "Slides",
  image: "Images",
  video: "Videos",
};
export const RETRIED = ["failed", "blocked", "http_error"];

export const card = (title, aside, ...body) =>
  h("section.card", { "aria-label": title }, h("header", {}, h("h2", {}, title), aside), body);

export const heading = (title, lead) =>
  h("div.heading", {}, h("h1", {}, title), lead && h("p.muted", {}, lead));

export const empty = (title, advice, action) =>
  h("div.empty", {}, h("strong", {}, title), h("p", {}, advice), action);

export const startLink = () => h("a.button.primary", { href: "#/new" }, "Start a crawl");

// netres' messages put commands between backticks.
export const message = (text) =>
  sentence(text)
    .split("`")
    .map((part, at) => (at % 2 ? h("code", {}, part) : part));

export function failure(error) {
  if (error.empty)
    return empty("Nothing is collected yet", "A crawl fills this page.", startLink());
  if (error.status === 0 || error.status === 503) {
    return empty("This cannot be shown now", [message(error.message), " It will load by itself."]);
  }
  return empty("That did not work", message(error.message));
}

// A crawled URL is a link only if it is http(s).
export function outside(url, label = readable(url ?? "")) {
  if (!/^https?:\/\//i.test(url ?? "")) return h("bdi", {}, label);
  return h("a", { href: url, rel: "noreferrer noopener", target: "_blank" }, h("bdi", {}, label));
}

export const whyLink = (url) => h("a", { href: pageUrl("why", { url }) }, readable(url));

export const itemLink = (item) =>
  h(
    "a",
    { href: pageUrl("item", { id: item.id }) },
    h("bdi", {}, item.title || readable(item.url)),
  );

export const typeTag = (type) => h("span.tag", { "data-type": type }, h("i.dot"), type);

export const pill = (text, tone) => h("span.pill", { "data-tone": tone }, words(text));

export function outcomeTone(outcome) {
  return RETRIED.includes(outcome) ? "bad" : { stored: "good", queued: "busy" }[outcome];
}

// A column's name may carry classes, as in "Queued.number".
export function table(columns, rows) {
  const parts = columns.map((column) => column.split("."));
  const cell = (tag, at, ...rest) => h([tag, ...parts[at].slice(1)].join("."), ...rest);
  return h(
    "table",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        parts.map(([name], at) => cell("th", at, { scope: "col" }, name)),
      ),
    ),
    h(
      "tbody",
      {},
      rows.map((row) =>
        h(
          "tr",
          {},
          row.map((one, at) => cell("td", at, {}, one)),
        ),
      ),
    ),
  );
}

export function facts(pairs) {
  const known = pairs.filter(([, value]) => value);
  return h(
    "dl.facts",
    {},
    known.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );
}

export function pager(page, values, key, next, label) {
  const link = (to, text) => h("a.button", { href: pageUrl(page, { ...values, [key]: to }) }, text);
  if (!values[key] && !next) return null;
  return h("footer", {}, values[key] && link(null, "First page"), next && link(next, label));
}

// Submitting it opens `page` with the form's values.
export function finder(page, button, ...controls) {
  const submit = h("button", { type: "submit" }, button);
  return h("form.finder", { "data-page": page, role: "search" }, controls, submit);
}

export const input = (name, label, value, more) =>
  h("input", {
    name,
    value,
    placeholder: label,
    "aria-label": label,
    spellcheck: "false",
    ...more,
  });
