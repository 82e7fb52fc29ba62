// The messages above every page: an outage, a crawl that failed, an action that was refused.

import { fill, h } from "./dom.js";
import { t } from "./language.js";
import { message } from "./parts.js";

const dismissed = new Set(JSON.parse(sessionStorage.getItem("dismissed") ?? "[]"));
let refusal = null;

export function notify(text) {
  refusal = text;
}

export function dismiss(key) {
  if (key === "refusal") return notify(null);
  sessionStorage.setItem("dismissed", JSON.stringify([...dismissed.add(key)]));
}

export function showNotices(status, trouble) {
  const failed = (status?.launches ?? []).filter(
    (one) => one.error && !dismissed.has(`${one.pid}`),
  );
  fill(
    document.querySelector("#notices"),
    trouble && status && notice(t("These figures are no longer live."), trouble.message),
    refusal && notice(t("That did not work."), refusal, "refusal"),
    failed.map(({ crawl, error, pid }) =>
      notice(t("The crawl {crawl} failed.", { crawl }), error, pid),
    ),
  );
}

function notice(title, text, key) {
  const button = key && h("button", { "data-do": "dismiss", "data-notice": key }, t("Dismiss"));
  return h("div.notice", {}, h("p", {}, h("strong", {}, title), " ", message(text)), button);
}
