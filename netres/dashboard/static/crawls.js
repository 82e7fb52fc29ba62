// Each crawl with its state, its buttons and its outcomes.

import { pageUrl } from "./api.js";
import { h } from "./dom.js";
import { count, number, words } from "./format.js";
import { empty, outcomeTone, pill, startLink } from "./parts.js";

export const START = ["resume", "Resume", "Start a worker"];
const STOP = ["stop", "Stop", "End its workers. It can be resumed, with nothing lost"];
const STATES = {
  starting: { tone: "busy", actions: [] },
  running: {
    tone: "good",
    actions: [["pause", "Pause", "Keep its workers, but fetch nothing"], STOP],
  },
  paused: { tone: "warn", actions: [["resume", "Resume", "Go on fetching"], STOP] },
  stopped: { label: "stopping", tone: "warn", actions: [] },
  unfinished: { label: "stopped", tone: "warn", actions: [START] },
  failed: { tone: "bad", actions: [["resume", "Try again", "Fetch what failed, and look for changes"]] },
  finished: { actions: [["resume", "Update", "Look for new and changed pages"]] },
};

export function crawlButton(name, [action, label, title]) {
  return h("button", { "data-post": `crawls/${encodeURIComponent(name)}/${action}`, title }, label);
}

export function outcomeLinks(crawl, terms, current) {
  const link = ([outcome, n]) =>
    h(
      "a.chip",
      {
        href: pageUrl("urls", { crawl: crawl.name, outcome }),
        title: terms.outcomes[outcome],
        "data-tone": outcomeTone(outcome),
        "aria-current": outcome === current && "true",
      },
      h("b", {}, number(n)),
      ` ${words(outcome)}`,
    );
  return h("div.chips", {}, Object.entries(crawl.outcomes).map(link));
}

// A launch is "starting" until its worker is first seen.
const seen = new Set();

export function crawlList({ crawls, launches, workers }, terms) {
  for (const worker of workers) seen.add(worker.pid);
  const rows = new Map(crawls.map((crawl) => [crawl.name, crawl]));
  for (const { crawl: name, spider, state, pid } of launches) {
    const known = rows.get(name) ?? { name, spider, outcomes: {} };
    if (state !== "running" || known.workers) continue;
    rows.set(name, { ...known, state: seen.has(pid) ? "stopped" : "starting" });
  }
  if (!rows.size) return empty("No crawl yet", "Start one to add to the collection.", startLink());
  return h(
    "ul.crawls",
    {},
    [...rows.values()].map((crawl) => crawlRow(crawl, terms)),
  );
}

function crawlRow(crawl, terms) {
  const { label = crawl.state, tone, actions } = STATES[crawl.state];
  const about = [
    crawl.spider && `${crawl.spider} spider`,
    crawl.workers && count(crawl.workers, "worker"),
    crawl.passes > 1 && `pass ${crawl.passes}`,
    crawl.rules?.keywords.slice(0, 5).join(", "),
  ];
  return h(
    "li",
    {},
    h(
      "div.name",
      {},
      h("h3", {}, crawl.name),
      pill(label, tone),
      h("span.muted", {}, about.filter(Boolean).join(" · ")),
    ),
    h("div.actions", {}, crawl.spider && actions.map((action) => crawlButton(crawl.name, action))),
    outcomeLinks(crawl, terms),
  );
}
