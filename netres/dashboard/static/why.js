// What became of a URL.

import { get } from "./api.js";
import { h } from "./dom.js";
import { sentence } from "./format.js";
import { loader } from "./loader.js";
import { empty, facts, finder, heading, input, itemLink, outcomeTone } from "./parts.js";
import { outside, pill, whyLink } from "./parts.js";

export function whyBox(url, focus = false) {
  const more = { required: true, inputmode: "url", placeholder: "https://…", "data-focus": focus };
  return finder("why", "Ask why", input("url", "URL", url, more));
}

export function whyPage({ url }) {
  const advice = "You will see whether it was stored, and if not, which rule or error kept it out.";
  const result = h("section.card", {}, !url && empty("Paste any URL", advice));
  const load = loader(result, () => get("why", { url }), draw, 5000);
  const node = h(
    "div.page.narrow",
    {},
    heading("What became of a URL?"),
    whyBox(url, !url),
    result,
  );
  return { node, update: () => url && load() };
}

function draw(answer) {
  const outcome = (one) => pill(one.outcome, outcomeTone(one.outcome));
  const others = answer.crawls.filter((one) => one.crawl !== answer.crawl);
  return [
    h("header.verdict", {}, outcome(answer), h("h2", {}, sentence(answer.detail))),
    facts([
      ["URL", outside(answer.url)],
      ["Item", answer.item && itemLink({ ...answer.item, url: answer.url })],
      ["Linked from", answer.referrer && whyLink(answer.referrer)],
      ["Crawl", answer.crawl],
      ...others.map((one) => [`In ${one.crawl}`, [outcome(one), " ", one.detail]]),
    ]),
  ];
}
