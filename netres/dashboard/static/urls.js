// The URLs of one crawl that had one outcome.

import { get } from "./api.js";
import { START, crawlButton, outcomeLinks } from "./crawls.js";
import { fill, h } from "./dom.js";
import { sentence, words } from "./format.js";
import { loader } from "./loader.js";
import { RETRIED, empty, heading, pager, table, whyLink } from "./parts.js";

const RETRY = [
  "retry",
  "Retry errors",
  "Queue the crawl's failed, blocked and HTTP error URLs again",
];

export function urlsPage(values, terms) {
  const { crawl: name = "", outcome = "", after } = values;
  const [tools, list] = [h("div.tools"), h("section.card")];
  const draw = ({ urls, next }) => [
    urls.length
      ? table(
          ["URL.wide"],
          urls.map((one) => [[whyLink(one.url), h("small", {}, one.detail)]]),
        )
      : empty("No URL has this outcome now", "Choose another above."),
    pager("urls", values, "after", next, "Next page"),
  ];
  const load = loader(
    list,
    () => get(`crawls/${encodeURIComponent(name)}/urls`, { outcome, after }),
    draw,
  );
  let tally;

  function update(status) {
    const crawl = status?.crawls.find((one) => one.name === name);
    const n = crawl?.outcomes[outcome];
    if (crawl) {
      const retry = n && RETRIED.includes(outcome) && crawlButton(name, RETRY);
      const resume = crawl.state === "unfinished" && crawlButton(name, START);
      fill(tools, outcomeLinks(crawl, terms, outcome), h("div.actions", {}, retry, resume));
    }
    load(!n !== !tally); // a list that changed under the reader's eyes would be no use
    tally = n;
  }
  const meaning = Object.hasOwn(terms.outcomes, outcome) && sentence(terms.outcomes[outcome]);
  return {
    node: h("div.page.narrow", {}, heading(`${name}: ${words(outcome)}`, meaning), tools, list),
    update,
  };
}
