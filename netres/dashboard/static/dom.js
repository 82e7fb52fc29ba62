// Builds the page from nodes and text. No string is ever read as markup.

const SVG = new Set(["svg", "path", "line", "rect", "title"]);

export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = SVG.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (classes.length) node.setAttribute("class", classes.join(" "));
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) set(node, name, value === true ? "" : value);
  }
  node.append(...shown(children));
  return node;
}

// Changes only what differs, so that focus, selection and a click under way survive an update.
export function fill(parent, ...children) {
  const fresh = h("div", {}, ...children);
  patchChildren(parent, fresh);
}

function shown(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== "");
}

function set(node, name, value) {
  if (name === "style")
    node.style.cssText = value; // the CSP bars the attribute
  else node.setAttribute(name, value);
}

function patchChildren(parent, fresh) {
  const olds = [...parent.childNodes];
  const news = [...fresh.childNodes];
  news.forEach((node, at) => (olds[at] ? patch(olds[at], node) : parent.append(node)));
  for (const node of olds.slice(news.length)) node.remove();
}

function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
  if (old.nodeType === Node.TEXT_NODE) return void (old.data = fresh.data);
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) set(old, name, value);
  }
  patchChildren(old, fresh);
}
