// The first page: the counts against the goal, and everything that is going on.

import { get, pageUrl } from "./api.js";
import { rateCard } from "./chart.js";
import { crawlList } from "./crawls.js";
import { fill, h } from "./dom.js";
import { count, duration, number, rate, readable, sum } from "./format.js";
import { hostTable } from "./hosts.js";
import { loader } from "./loader.js";
import { RETRIED, TYPES, card, empty, failure, itemLink, message } from "./parts.js";
import { startLink, table, whyLink } from "./parts.js";
import { whyBox } from "./why.js";

export function overviewPage(_, terms) {
  const [node, goal, now, crawls, workers, hosts, top] = Array.from({ length: 7 }, () => h("div"));
  const chart = rateCard();
  const loaders = [
    chart.update,
    loader(
      hosts,
      () => get("hosts", { limit: 6 }),
      (found) => hostTable(found.hosts),
      2500,
    ),
    loader(top, () => get("top"), topTen, 2500),
  ];
  const board = h(
    "div.board",
    {},
    h("h1.unseen", {}, "Overview"),
    h("section.card.goal", { "aria-label": "Collected" }, goal, now),
    h(
      "div.column",
      {},
      card("Crawls", null, crawls),
      chart.node,
      card("Hosts", h("a", { href: "#/hosts" }, "All hosts"), hosts),
    ),
    h(
      "div.column",
      {},
      card("Top ten", h("span.muted", {}, "by PageRank"), top),
      card("Workers", null, workers),
      card("What became of a URL?", null, h("div.padded", {}, whyBox())),
    ),
  );

  function update(status, trouble) {
    const begun = status?.crawls.length || status?.launches.some((one) => one.state === "running");
    if (!status || !(begun || status.max_id)) {
      board.remove();
      return fill(node, h("div.card", {}, status ? welcome() : failure(trouble)));
    }
    if (!board.isConnected) node.replaceChildren(board);
    fill(goal, progress(status));
    fill(now, figures(status));
    fill(crawls, crawlList(status, terms));
    fill(workers, workerTable(status.workers));
    if (status.collection && !trouble) for (const load of loaders) load();
  }
  return { node, update };
}

function welcome() {
  const advice = [
    "Give a crawl a few URLs to start from, and its pages, solved questions and documents ",
    "will be counted here as they arrive. To try netres with no network, run ",
    h("code", {}, "netres demo"),
    " and follow its last line.",
  ];
  return empty("Nothing is collected yet", advice, startLink());
}

function progress({ counts, goal, per_minute: perMinute, workers }) {
  const total = sum(Object.values(counts));
  const types = Object.keys(TYPES).filter((type, at) => at < 5 || counts[type]);
  const left = workers.length && perMinute.stored && (goal - total) / (perMinute.stored / 60);
  const share = `${(Math.floor((1000 * total) / goal) / 10).toFixed(1)}%`;
  const width = (type) => `width: ${(100 * counts[type]) / Math.max(goal, total)}%`;
  return [
    h(
      "div.total",
      {},
      h("strong", { id: "total" }, number(total)),
      h("span.muted", {}, `of ${count(goal, "item")}`),
      h("span.outlook", {}, share, left > 0 && ` · ${duration(left)} to go at this rate`),
    ),
    h(
      "div.meter",
      { role: "img", "aria-label": `${share} of the goal` },
      types.map((type) => counts[type] > 0 && h("i", { "data-type": type, style: width(type) })),
    ),
    h(
      "div.types",
      {},
      types.map((type) =>
        h(
          "a",
          { href: pageUrl("search", { type }), "data-type": type },
          h("span", {}, h("i.dot"), TYPES[type]),
          h("strong", {}, number(counts[type])),
        ),
      ),
    ),
  ];
}

function figures({ crawls, per_minute: perMinute, index }) {
  const tally = (names) => sum(crawls.flatMap((c) => names.map((name) => c.outcomes[name] ?? 0)));
  const figure = (name, value) => h("div", {}, h("dt", {}, name), h("dd", {}, value));
  const indexing = index.pending ? `${number(index.pending)} to go` : "Up to date";
  return h(
    "dl.figures",
    {},
    figure("Items a minute", rate(perMinute.stored)),
    figure("In the queue", number(tally(["queued"]))),
    figure("URLs with errors", number(tally(RETRIED))),
    figure("Search index", index.error ? h("a", { href: "#/search" }, "Held up") : indexing),
  );
}

function topTen({ pages, error }) {
  if (error && !pages.length) return empty("The ranks cannot be computed", message(error));
  if (!pages.length) return empty("No ranks yet", "They follow the first fetched pages.");
  return h(
    "ol.ranks",
    {},
    pages.map((page) =>
      h(
        "li",
        { title: readable(page.url) },
        page.id ? itemLink(page) : whyLink(page.url),
        h(
          "span.gauge",
          {},
          h("i", { style: `width: ${(100 * page.pagerank) / pages[0].pagerank}%` }),
        ),
        h("span.number", {}, page.pagerank.toPrecision(3)),
      ),
    ),
  );
}

function workerTable(workers) {
  if (!workers.length) return h("p.padded.muted", {}, "None is running. Start or resume a crawl.");
  return table(
    ["Worker.wide", "Up.number", "Fetched.number", "Stored.number"],
    workers.map((one) => [
      h(
        "span",
        { title: `Process ${one.pid} on ${one.machine}` },
        one.crawl,
        " ",
        h("code", {}, one.id),
      ),
      duration(one.seconds),
      number(one.fetched),
      number(one.stored),
    ]),
  );
}
