// One item: its text or its answers, its row, and its file.

import { get, pageUrl } from "./api.js";
import { h } from "./dom.js";
import { bytes, count, time, words } from "./format.js";
import { loader } from "./loader.js";
import { card, empty, facts, message, outside, pill, typeTag, whyLink } from "./parts.js";

export function itemPage({ id = "0" }) {
  const node = h("div");
  const load = loader(node, () => get(`items/${encodeURIComponent(id)}`), draw);
  return { node, update: () => load() };
}

function draw(item) {
  const title = item.title || item.original_name || "Untitled";
  document.title = `${title} · netres`;
  const file = { href: `/api/items/${item.id}/file`, download: true };
  return h(
    "article.board",
    {},
    h(
      "div.heading.item",
      {},
      h("h1", { dir: "auto" }, title),
      h(
        "div.source",
        {},
        typeTag(item.pagetype),
        item.gone && pill("gone", "warn"),
        outside(item.url),
      ),
      h("a.button", file, `Download (${bytes(item.size)})`),
    ),
    h("div.column", {}, item.question ? question(item.question) : text(item)),
    h("div.column", {}, card("Details", null, details(item))),
  );
}

const prose = (text) => h("div.prose", { dir: "auto" }, text);

function text(item) {
  if (item.error) return card("Text", null, empty("The file cannot be read", message(item.error)));
  const cause = item.flag ? `netres flagged the file: ${words(item.flag)}. ` : "";
  if (!item.text)
    return card("Text", null, empty("No text", `${cause}Download it to see what it holds.`));
  const cut =
    item.text_cut && h("footer.muted", {}, "This is the beginning. The file has the rest.");
  return card("Text", null, prose(item.text), cut);
}

function question(asked) {
  const answers = [...asked.answers].sort((a, b) => b.accepted - a.accepted);
  const tags =
    asked.tags.length > 0 &&
    h(
      "footer",
      {},
      asked.tags.map((tag) => h("span.pill", {}, tag)),
    );
  return [
    card("Question", byline(asked), prose(asked.text || asked.title), tags),
    answers.map((answer) => {
      const node = card(
        answer.accepted ? "Accepted answer" : "Answer",
        byline(answer),
        prose(answer.text),
      );
      node.classList.toggle("accepted", answer.accepted);
      return node;
    }),
  ];
}

function byline({ votes, author, author_url: authorUrl, license }) {
  const parts = [
    votes != null && count(votes, "vote"),
    author && outside(authorUrl, author),
    license,
  ];
  return h(
    "span.muted",
    {},
    parts.filter(Boolean).map((part, at) => [at > 0 && " · ", part]),
  );
}

function details(item) {
  const first = item.duplicate_of;
  return facts([
    ["Id", `${item.id}`],
    ["Host", h("a", { href: pageUrl("search", { host: item.host }) }, item.host)],
    ["Fetched", time(item.fetched_at)],
    ["Modified", item.last_modified && time(item.last_modified)],
    ["Gone since", item.gone_at && time(item.gone_at)],
    ["Linked from", item.referrer && whyLink(item.referrer)],
    ["Link text", item.anchor],
    ["Keywords", item.keywords.join(", ")],
    ["PageRank", item.pagerank?.toPrecision(3)],
    ["Duplicate of", first && h("a", { href: pageUrl("item", { id: first }) }, `item ${first}`)],
    ["Format", [item.content_type, item.encoding].filter(Boolean).join(", ")],
    ["File", h("code", {}, item.path)],
    ["SHA-256", h("code", {}, item.sha256)],
  ]);
}
