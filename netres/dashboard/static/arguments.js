// What the spiders' arguments are called here. The arguments themselves come from the API, and one
// that is missing below is still shown, under its own name.

import { t, term } from "./language.js";

const TEXTS = {
  seeds: [t("Seeds"), t("URLs to start from, one a line. A sitemap or a feed will do.")],
  keywords: [t("Keywords"), t("With commas between them. Only items that have one are kept.")],
  types: [t("Types"), t("What is stored. Pages are read for their links in any case.")],
  sites: [t("Built-in sites"), t("Only these of them, with commas between. Empty: all.")],
  limit: [t("Limit"), t("Stop after this many items.")],
  crawl: [t("Name"), t("The name of a crawl that exists goes on with it.")],
  exclude: [t("Excluded words"), t("An item that has one of them is dropped.")],
  min_hits: [t("Least hits"), t("How many times the keywords must occur, in all.")],
  match: [t("Where words count")],
  tags: [t("Tags"), t("Stack Exchange tags, with commas between.")],
  redundant: [t("Redundant pages"), t("A site's machinery, and other views of a page.")],
  host_limit: [t("Items a host"), t("At most this many from one host.")],
  scope: [t("Scope"), t("How far from a seed links are followed.")],
  offsite: [t("Outside the scope")],
  depth: [t("Depth"), t("At most this many links from a seed.")],
  explore: [t("Hosts to explore"), t("How many hosts outside the scope to try.")],
  allow: [t("Allow"), t("A regular expression. Only URLs that have it are fetched.")],
  deny: [t("Deny"), t("A regular expression. URLs that have it are not fetched.")],
  skip: [t("Skipped suffixes"), t("Links that end in one of them are not followed.")],
  render: [t("Run scripts"), t("In a browser. It needs `netres[browser]`.")],
  unpack: [t("Packed files")],
  archive: [t("Fetch from")],
  refresh: [t("An update asks for"), t("For a crawl that has finished.")],
  wait: [t("Wait for seeds"), t("The worker stays up when the queue is empty.")],
};

const CHOICES = {
  match: { all: t("All visible text"), content: t("The main content") },
  redundant: { skip: t("Skip them"), keep: t("Keep them") },
  scope: {
    prefix: t("Below the seed's path"),
    host: t("The seed's host"),
    domain: t("The seed's whole domain"),
    any: t("Anywhere"),
    "": t("The spider's default"),
  },
  offsite: { documents: t("Take linked documents"), none: t("Take nothing") },
  render: { never: t("Never"), auto: t("For pages that are empty without"), always: t("Always") },
  unpack: { "": t("Leave them"), zip: t("Take the documents in zips") },
  archive: { "": t("The live sites"), wayback: t("The Wayback Machine") },
  refresh: { due: t("What is due"), all: t("Everything"), none: t("Nothing") },
};

// The rarer arguments, by the heading that they are folded under. The last takes any others.
export const GROUPS = [
  [t("What to keep"), ["exclude", "min_hits", "match", "tags", "redundant", "host_limit"]],
  [t("Which links to follow"), ["scope", "offsite", "depth", "explore", "allow", "deny", "skip"]],
  [t("How to fetch"), ["render", "unpack", "archive", "refresh", "wait"]],
];

export const labelOf = (name) => TEXTS[name]?.[0] ?? name;
export const hintOf = (name) => TEXTS[name]?.[1];
export const choiceName = (name, value) => CHOICES[name]?.[value] ?? (value || t("None"));

export const ruleText = (rule) => (Array.isArray(rule) ? rule.join(", ") : `${rule ?? ""}`);

const SAY_NOTHING = { min_hits: 1, explore: 0, match: "all", render: "never" };
const MOST_LISTED = 12;

// A crawl's rules as labels and values, less those that change nothing.
export function ruleFacts(rules) {
  const shown = (name, rule) => {
    if (rule === SAY_NOTHING[name] || ruleText(rule) === "") return null;
    if (!Array.isArray(rule)) return CHOICES[name]?.[rule] ?? `${rule}`;
    const listed = rule.slice(0, MOST_LISTED).map(name === "types" ? term : String);
    const more = rule.length - listed.length;
    return `${listed.join(", ")} ${more ? t("and {n} more", { n: more }) : ""}`.trim();
  };
  return Object.entries(rules).map(([name, rule]) => [labelOf(name), shown(name, rule)]);
}
