// The document as it is now, as HTML that reads the same with no script and no server.
(mostChars) => {
  const inert = document.implementation.createHTMLDocument("");

  // A web component shows its shadow tree, with its own children in the slots.
  const shownChildren = (node) => {
    const assigned = node.assignedNodes?.() ?? [];
    return assigned.length ? assigned : (node.shadowRoot ?? node).childNodes;
  };
  // A frame with no address is no link, so its text goes in its place. Only plain markup does:
  // its licence, its <base> and its handlers are not the page's.
  const NO_TEXT = "script, style, link, meta, base, iframe, object, embed, template, noscript";
  const KEPT = ["href", "colspan", "rowspan", "alt"];
  const framedBody = (node) =>
    node.matches?.("iframe[srcdoc]") && node.offsetHeight > 1 && node.contentDocument?.body;
  const plain = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches(NO_TEXT)) return "";
    if (node.hidden || node.style?.display === "none") return "";
    const isOdd = /^(body|plaintext|xmp)$|[^a-z0-9]/.test(node.localName);
    const copy = inert.createElement(isOdd ? "div" : node.localName);
    for (const name of KEPT.filter((one) => node.hasAttribute(one))) {
      const value = name === "href" ? String(node.href) : node.getAttribute(name);
      if (name !== "href" || /^https?:/.test(value)) copy.setAttribute(name, value);
    }
    copy.append(...[...node.childNodes].map(plain));
    return copy;
  };
  const flattened = (node) => {
    if (framedBody(node)) return plain(framedBody(node));
    const isTemplate = node instanceof HTMLTemplateElement;
    const copy = inert.importNode(node, isTemplate);
    for (const child of shownChildren(node)) copy.appendChild(flattened(child));
    return copy;
  };
  const all = [...document.querySelectorAll("*")];
  const source = document.documentElement;
  const hasComponents = all.some((node) => node.shadowRoot || framedBody(node));
  const root = hasComponents ? flattened(source) : inert.importNode(source, true);

  const drop = (selector) => root.querySelectorAll(selector).forEach((node) => node.remove());
  const addToHead = (tag, name, value) => {
    const node = inert.createElement(tag);
    node.setAttribute(name, value);
    (root.querySelector("head") ?? root).prepend(node);
  };
  drop("noscript, meta[charset], meta[http-equiv='content-type' i]");
  // A router may have moved to another folder, against which its links are meant.
  const first = performance.getEntriesByType("navigation")[0].name;
  const hasMoved = new URL(".", first).href !== new URL(".", location.href).href;
  if (hasMoved && !root.querySelector("base[href]")) addToHead("base", "href", location.pathname);
  addToHead("meta", "charset", "utf-8");

  // The copy is UTF-8, but a GBK page's queries must still be sent as GBK.
  if (document.characterSet !== "UTF-8") {
    const resolver = document.createElement("a");
    for (const link of root.querySelectorAll("a[href*='?']")) {
      resolver.setAttribute("href", link.getAttribute("href"));
      link.setAttribute("href", resolver.href);
    }
  }

  const html = `<!DOCTYPE html>\n${root.outerHTML}`;
  drop("head, script, style, a, button, nav, header, footer, aside");
  return {
    html: html.length > mostChars ? null : html.toWellFormed(),
    href: location.href,
    is_parsed: document.readyState !== "loading",
    prose: root.textContent.replace(/\s+/g, " ").trim().slice(0, 1000).toWellFormed(),
  };
}
