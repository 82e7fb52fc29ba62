// Builds crawled text from the tree that netres/dashboard/prose.py makes of it.

import { h } from "./dom.js";
import { t } from "./language.js";
import { outside } from "./parts.js";

const PLAIN = "p em strong s code ul li blockquote hr thead tbody tr th td".split(" ");

export const prose = (nodes) => h("div.prose", { dir: "auto" }, nodes.map(build));

function build(node) {
  if (typeof node === "string") return node;
  const [tag, { href, start }, ...rest] = node;
  const children = rest.map(build);
  if (tag === "a") return outside(href, children);
  if (tag === "img") return outside(href, ["[", children.length ? children : t("picture"), "]"]);
  if (tag === "ol") return h("ol", { start }, children);
  // What scrolls sideways must be within the keyboard's reach.
  if (tag === "pre") return h("pre", { tabindex: 0, dir: "ltr" }, h("code", {}, children));
  if (tag === "table") return h("div.scrolls", { tabindex: 0 }, h("table", {}, children));
  if (/^h[1-6]$/.test(tag))
    return h(`h${Math.min(6, Math.max(3, Number(tag[1]) + 1))}`, {}, children);
  return h(PLAIN.includes(tag) ? tag : "span", {}, children);
}
