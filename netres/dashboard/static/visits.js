// Keeps the pages of the browser's history, so that Back shows each as it was left.

const MOST_KEPT = 20;
const main = document.querySelector("main");
const kept = new Map();
let current;

history.scrollRestoration = "manual";
main.addEventListener("focusin", (event) => current && (current.focus = event.target));
// For a return after a reload, when the page itself is no longer kept.
main.addEventListener("click", () => history.replaceState({ ...history.state, scrollY }, ""));

export function leave() {
  if (current) Object.assign(current, { scrollY, title: document.title });
  current = null;
}

export const forgetVisits = () => kept.clear();

// Shows the page of this history entry: the one that was kept, or else `make()`.
export function visit(make) {
  const { id = Math.random(), scrollY: savedY = 0 } = history.state ?? {};
  history.replaceState({ id, scrollY: savedY }, "");
  const old = kept.get(id);
  const entry = old ?? { page: make(), title: document.title, scrollY: 0 };
  kept.delete(id);
  if (!entry.page.fleeting) kept.set(id, entry);
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value);
  document.title = entry.title;
  show(entry.page.node, entry.scrollY, entry.focus);
  // What was typed to leave the page does not belong to it.
  for (const form of main.querySelectorAll("form[data-page]")) form.reset();
  current = entry;
  return { page: entry.page, loaded: () => old || !savedY || scrollTo(0, savedY) };
}

export function show(node, top = 0, focus = null) {
  main.replaceChildren(node);
  scrollTo(0, top);
  const target = focus?.isConnected ? focus : main.querySelector("[data-focus]");
  (target ?? main).focus({ preventScroll: true });
}
