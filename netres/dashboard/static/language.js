// English or Chinese. A text is written in English, which is also its key in zh.json.

const asked = navigator.languages.find((tag) => /^(zh|en)\b/i.test(tag)) ?? "en";
export const language = localStorage.getItem("language") ?? asked.slice(0, 2).toLowerCase();
export const locale = language === "zh" ? "zh-CN" : "en-GB";
document.documentElement.lang = locale;

const load = (name) => (language === "zh" ? fetch(`/static/${name}`).then((r) => r.json()) : {});
const [texts, messages] = await Promise.all([load("zh.json"), load("zh-messages.json")]);

export function switchLanguage() {
  localStorage.setItem("language", language === "zh" ? "en" : "zh");
  location.reload();
}

// "{name}" stands for a value. "{n} item|{n} items" has a form for n = 1 and one for the rest.
export function t(text, values = {}) {
  const forms = (Object.hasOwn(texts, text) ? texts[text] : text).split("|");
  return forms.at(values.n === 1 ? 0 : -1).replace(/{(\w+)}/g, (_, name) => {
    const value = values[name];
    return typeof value === "number" ? Math.round(value).toLocaleString(locale) : value;
  });
}

// A name from the API, such as "keyword_miss".
export const term = (name) => t(name.replaceAll("_", " "));

const LONGEST_TRANSLATED = 600;
// A cause may hold a colon of its own, so the part for it takes all that it can.
const part = (_, name) => (name === "said" ? "(?<said>.+)" : `(?<${name}>.+?)`);
const patterns = Object.entries(messages).map(([english, chinese]) => {
  const source = english.replace(/[.*+?^$()|[\]\\]/g, "\\$&").replace(/{(\w+)}/g, part);
  return [new RegExp(`^${source}$`, "s"), chinese];
});

// What netres itself said, which is English. The first pattern of zh-messages.json that fits
// translates it, and a part named {said…} is translated in turn. What none fits stays as it is.
export function said(text) {
  if (Object.hasOwn(texts, text)) return texts[text];
  for (const [pattern, chinese] of text.length <= LONGEST_TRANSLATED ? patterns : []) {
    const found = text.match(pattern);
    if (!found) continue;
    const value = (_, name) => (name.startsWith("said") ? said : String)(found.groups[name]);
    return chinese.replace(/{(\w+)}/g, value);
  }
  return text;
}
