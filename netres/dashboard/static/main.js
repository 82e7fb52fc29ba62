// Chooses the page by the address, and keeps it fed with the collection's status.
//
// A page is a function of its address's values. It returns its `node`, and `update(status)`,
// which is called at each beat and may be async.

import { get, pageUrl, post } from "./api.js";
import { fill, h } from "./dom.js";
import { hostsPage } from "./hosts.js";
import { itemPage } from "./item.js";
import { dismiss, notify, showNotices } from "./notices.js";
import { overviewPage } from "./overview.js";
import { empty, failure } from "./parts.js";
import { searchPage } from "./search.js";
import { signInPage } from "./signin.js";
import { startPage } from "./start.js";
import { urlsPage } from "./urls.js";
import { whyPage } from "./why.js";

const PAGES = {
  "": ["Overview", overviewPage],
  search: ["Search", searchPage],
  item: ["Item", itemPage],
  hosts: ["Hosts", hostsPage],
  urls: ["URLs", urlsPage],
  why: ["Why", whyPage],
  new: ["New crawl", startPage],
};
const BEAT_MS = 1000;

const main = document.querySelector("main");
let page; // null while the sign-in form is up
let terms, status, timer;
let turn = 0;

async function route() {
  if (location.hash.startsWith("#token=")) {
    const token = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");
    history.replaceState(null, "", "#/");
    await post("session", { token }).catch(() => {}); // then the form asks
  }
  page = undefined;
  await beat();
}

function open() {
  const [, name, values] = location.hash.match(/^#?\/?([^?]*)\??(.*)/s);
  const missing = empty("There is no such page", h("a", { href: "#/" }, "Go to the overview"));
  const [title, make] = Object.hasOwn(PAGES, name)
    ? PAGES[name]
    : ["Lost", () => ({ node: missing })];
  document.title = `${title} · netres`;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
  }
  show((page = make(Object.fromEntries(new URLSearchParams(values)), terms)).node);
}

function show(node) {
  main.replaceChildren(node);
  scrollTo(0, 0);
  (main.querySelector("[data-focus]") ?? main).focus({ preventScroll: true });
}

async function beat() {
  clearTimeout(timer);
  const mine = ++turn;
  let trouble, fresh;
  try {
    terms ??= await get("terms");
    if (page === undefined) open();
    fresh = await get("status");
  } catch (error) {
    trouble = error;
  }
  if (mine !== turn) return;
  if (trouble?.status === 401) {
    page = null;
    return show(signInPage(route));
  }
  status = fresh ?? status;
  timer = setTimeout(beat, document.hidden ? 15 * BEAT_MS : BEAT_MS);
  showPulse(trouble);
  showNotices(status, trouble);
  if (page) page.update?.(status, trouble);
  else fill(main, failure(trouble));
}

function showPulse(trouble) {
  const running = status?.crawls.some((crawl) => crawl.state === "running");
  const paused = status?.crawls.some((crawl) => crawl.state === "paused");
  const [tone, text] = (trouble && ["bad", "Not connected"]) ||
    (running && ["good", "Crawling"]) ||
    (paused && ["warn", "Paused"]) || ["", "Idle"];
  fill(document.querySelector("#pulse"), h("i.dot", { "data-tone": tone }), text);
}

document.addEventListener("click", async (event) => {
  const { post: path, notice } = event.target.closest("button")?.dataset ?? {};
  if (notice) dismiss(notice);
  if (path)
    await post(path).then(
      () => notify(null),
      (error) => notify(error.message),
    );
  if (notice || path) beat();
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const name = event.target.dataset.page;
  if (!name) return;
  const address = pageUrl(name, Object.fromEntries(new FormData(event.target)));
  if (address === location.hash) route();
  else location.hash = address;
});

document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("input, textarea, select");
  if (event.key !== "/" || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (location.hash.startsWith("#/search")) main.querySelector("input")?.focus();
  else location.hash = "#/search";
});

document.addEventListener("visibilitychange", () => document.hidden || page === null || beat());
addEventListener("hashchange", route);
route();
