// The form that starts a crawl.

import { post } from "./api.js";
import { fill, h } from "./dom.js";
import { heading, message } from "./parts.js";

let draft = {}; // kept, so that a crawl that failed can be corrected and not typed again

export function startPage(_, { spiders }) {
  const field = (tag, name, label, more) =>
    h(
      "div.field",
      {},
      h("label", { for: name }, label),
      h(tag, { id: name, name, "aria-describedby": `${name}-hint`, spellcheck: "false", ...more }),
      h("small", { id: `${name}-hint` }),
    );
  const choice = ({ name, collects }, at) =>
    h(
      "label",
      {},
      h("input", { type: "radio", name: "spider", value: name, checked: at === 0 }),
      h("span", {}, h("b", {}, name), h("small", {}, collects)),
    );
  const [error, submit] = [h("div", { role: "alert" }), h("button.primary", {}, "Start crawl")];
  const form = h(
    "form.card.form",
    {},
    h("fieldset", {}, h("legend", {}, "Spider"), h("div.choices", {}, spiders.map(choice))),
    field("textarea", "seeds", "Seeds", { rows: 3, placeholder: "https://example.edu/courses/" }),
    field("input", "keywords", "Keywords", { placeholder: "algorithm, 数据结构" }),
    h(
      "div.pair",
      {},
      field("input", "limit", "Limit", { type: "number", min: 1, placeholder: "None" }),
      field("input", "crawl", "Name", { maxlength: 100 }),
    ),
    error,
    h("div.actions", {}, submit, h("span.muted", {}, "It goes on if you close the dashboard.")),
  );
  const fields = form.elements;

  function explain() {
    draft = Object.fromEntries(new FormData(form));
    const spider = spiders.find((one) => one.name === draft.spider);
    fields.seeds.required = !spider.built_in;
    fields.keywords.required = spider.needs_keywords;
    fields.crawl.placeholder = spider.name;
    const hints = {
      seeds: `URLs to start from, one a line.${spider.built_in && ` With none, it crawls ${spider.built_in}.`}`,
      keywords: spider.needs_keywords
        ? "The topic, with commas between the words."
        : "Optional, with commas between them. Only items that have one are kept.",
      limit: "Stop after this many items.",
      crawl: "A name used before goes on with that crawl.",
    };
    for (const [name, hint] of Object.entries(hints))
      fill(form.querySelector(`#${name}-hint`), hint);
  }

  form.addEventListener("input", explain);
  form.addEventListener("submit", async () => {
    submit.disabled = true;
    try {
      await post("crawls", Object.fromEntries(new FormData(form)));
      location.hash = "#/";
    } catch (refusal) {
      fill(error, h("p.notice", {}, h("span", {}, message(refusal.message))));
      submit.disabled = false;
    }
  });
  for (const [name, value] of Object.entries(draft)) fields[name].value = value;
  explain();
  return { node: h("div.page.narrow", {}, heading("New crawl"), form) };
}
