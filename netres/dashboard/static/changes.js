// What a crawl's latest update found new, changed or gone.

import { crawlPath, get } from "./api.js";
import { CHANGES, changeLinks, findCrawl } from "./crawls.js";
import { fill, h } from "./dom.js";
import { t } from "./language.js";
import { loader } from "./loader.js";
import { crawlLink, empty, heading, pager, waiting } from "./parts.js";
import { resultList } from "./results.js";

const MEANINGS = {
  new: t("Items that this update added, or found again after they had gone."),
  changed: t("Items whose content differs from the copy before."),
  gone: t("Items that their site has removed. Their files are kept."),
};

export function changesPage(values) {
  const { crawl: name = "", after } = values;
  const kind = Object.hasOwn(CHANGES, values.kind) ? values.kind : "new";
  const [tools, list] = [h("div.tools"), h("section.card", {}, waiting())];
  const draw = ({ items, next }) => [
    items.length ? resultList(items) : empty(t("None in this update")),
    pager("changes", values, "after", next),
  ];
  const load = loader(list, () => get(crawlPath(name, "changes"), { kind, after }), draw);

  function update(status) {
    const crawl = findCrawl(status, name);
    if (crawl) fill(tools, changeLinks(crawl, kind));
    return load(`${crawl?.passes} ${crawl?.changes?.[kind]}`);
  }
  const title = heading([crawlLink(name), " · ", CHANGES[kind][0]], MEANINGS[kind]);
  return { node: h("div.page.narrow", {}, title, tools, list), update };
}
