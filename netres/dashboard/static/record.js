// An item's fields, with what is unknown or missing said as such, and its earlier versions.

import { pageUrl, query } from "./api.js";
import { h } from "./dom.js";
import { bytes, day, languageName, number, time } from "./format.js";
import { t } from "./language.js";
import { dotted, facts, message, outside, pill, whyLink } from "./parts.js";

const FLAGS = {
  scanned: t("Most of its pages are pictures. `netres extract --ocr` reads them."),
  garbled: t("Its fonts hide its text. `netres extract --ocr` reads the pages."),
  locked: t("It needs a password."),
  timeout: t("Reading it took too long."),
  too_large: t("It is too large to read."),
  broken: t("It is cut or damaged."),
};
const PROBLEMS = {
  scanned_pages: (n) => t("{n} scanned page|{n} scanned pages", { n }),
  garbled_pages: (n) => t("{n} garbled page|{n} garbled pages", { n }),
  unread_characters: (n) => t("{n} unread character|{n} unread characters", { n }),
  unread_formulas: (n) => t("{n} unread formula|{n} unread formulas", { n }),
  cut: () => t("text cut short"),
};

const filter = (item, name, text = item[name]) =>
  item[name] && h("a", { href: pageUrl("search", { [name]: item[name] }) }, h("bdi", {}, text));

export function fields(item) {
  const known = (value) => value || h("i.muted", {}, t("unknown"));
  const isDocument = ["pdf", "doc", "ppt"].includes(item.pagetype);
  const problems = Object.entries(item.problems ?? {}).map(([name, n]) =>
    pill(PROBLEMS[name]?.(n) ?? `${name}: ${n}`, "warn"),
  );
  if (item.flag) problems.unshift(h("span.bad", {}, message(FLAGS[item.flag] ?? item.flag)));
  const optOuts = (item.opt_out ?? []).map((signal) => pill(signal, "warn"));
  const listed = (nodes) =>
    nodes.length ? h("span.chips", {}, nodes) : h("span.muted", {}, t("None"));
  return [
    facts([
      [t("Headline"), known(item.headline && h("bdi", {}, item.headline))],
      [t("Author"), known(filter(item, "author"))],
      [t("Published"), known(item.published && day(item.published))],
      [
        t("Language"),
        known(item.language && filter(item, "language", languageName(item.language))),
      ],
      [t("Page count"), isDocument && known(item.pages && number(item.pages))],
      [t("Problems"), listed(problems)],
      [t("Licence"), known(item.license && outside(item.license))],
      [t("Opt-outs"), listed(optOuts)],
      [t("Earlier versions"), item.versions.length > 0 && versions(item)],
    ]),
    h("details.more", {}, h("summary", {}, t("All details")), details(item)),
  ];
}

function versions({ id, versions: all }) {
  return all.map(({ sha256, size, fetched_at: fetched }) => {
    const link = {
      href: `/api/items/${id}/file${query({ version: sha256 })}`,
      "data-do": "download",
    };
    return h("div", {}, h("a", link, time(fetched)), h("span.muted", {}, ` · ${bytes(size)}`));
  });
}

function details(item) {
  const other = (id) =>
    id && h("a", { href: pageUrl("item", { id }) }, t("item {id}", { id: `${id}` }));
  const when = (iso) => iso && time(iso);
  return facts([
    [t("Title"), item.title],
    [t("File name"), item.original_name],
    [t("Pages read by OCR"), item.ocr_pages && number(item.ocr_pages)],
    [t("Context"), item.context],
    [t("Host"), filter(item, "host")],
    [t("Linked from"), item.referrer && whyLink(item.referrer)],
    [t("Link text"), item.anchor],
    [t("Keywords"), item.keywords.join(", ")],
    [t("Fetched on"), when(item.fetched_at)],
    [t("Modified on"), when(item.last_modified)],
    [t("Archived on"), item.archived_at && outside(item.archive_url, time(item.archived_at))],
    [t("Gone since"), when(item.gone_at)],
    [t("Duplicate of"), other(item.duplicate_of)],
    [t("Near-duplicate of"), other(item.near_duplicate_of)],
    ["PageRank", item.pagerank?.toPrecision(3)],
    [
      t("Format"),
      dotted([item.content_type, item.encoding, item.rendered && t("rendered in a browser")]),
    ],
    [t("File"), h("code", {}, item.path)],
    ["SHA-256", h("code", {}, item.sha256)],
    ["Id", `${item.id}`],
  ]);
}
