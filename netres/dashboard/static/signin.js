// The form that asks for the token.

import { post } from "./api.js";
import { fill, h } from "./dom.js";
import { t } from "./language.js";
import { message, warning } from "./parts.js";

export function signInPage(signedIn) {
  const error = h("div", { role: "alert" });
  const token = h("input", {
    id: "token",
    type: "password",
    autocomplete: "current-password",
    required: true,
    "data-focus": true,
  });
  const hint = h("small", {}, message(t("the value of `NETRES_TOKEN` where the dashboard runs")));
  const form = h(
    "form.card.form.signin",
    {},
    h("h1", {}, t("Sign in")),
    h("div.field", {}, h("label", { for: "token" }, t("Token")), token, hint),
    error,
    h("button.primary", {}, t("Sign in")),
  );
  form.addEventListener("submit", () =>
    post("session", { token: token.value }).then(signedIn, (refusal) =>
      fill(error, warning(refusal.message)),
    ),
  );
  return form;
}
