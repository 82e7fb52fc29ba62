// Numbers, times and URLs as a person reads them.

import { language, locale, t } from "./language.js";

export const number = (n) => Math.round(n).toLocaleString(locale);
export const rate = (n) => (n > 0 && n < 10 ? n.toFixed(1) : number(n));
export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

export function sentence(text) {
  const stop = /[.?!。？！]$/.test(text) ? "" : ".";
  if (language === "zh" && /\p{sc=Han}/u.test(text)) return text + (stop && "。");
  // A host or an argument at the start keeps its spelling.
  return text.replace(/^[a-z](?=[a-z]*[ :])/, (letter) => letter.toUpperCase()) + stop;
}

export function bytes(n) {
  const power = Math.min(3, Math.floor(Math.log10(n || 1) / 3));
  return `${(n / 1000 ** power).toFixed(power ? 1 : 0)} ${["B", "kB", "MB", "GB"][power]}`;
}

export function duration(seconds) {
  if (seconds < 100) return t("{n} s", { n: seconds });
  if (seconds < 6000) return t("{n} min", { n: seconds / 60 });
  if (seconds < 172_800) return t("{n} h", { n: seconds / 3600 });
  return t("{n} days", { n: seconds / 86_400 });
}

export const time = (when, options = { dateStyle: "medium", timeStyle: "short" }) =>
  new Date(when).toLocaleString(locale, options);

// As its source gave it, whatever the reader's time zone. It may be only a year or a month.
export function day(iso) {
  const date = new Date(iso.slice(0, 10));
  if (iso.length < 10 || Number.isNaN(+date)) return iso;
  return time(date, { dateStyle: "medium", timeZone: "UTC" });
}

const languages = new Intl.DisplayNames(locale, { type: "language" });
export const languageName = (code) => (/^[a-z]{2,3}$/i.test(code) ? languages.of(code) : code);

// Percent-encoded letters are shown as letters; controls and direction marks stay encoded.
export function readable(url) {
  return url.replace(/(?:%[89a-f][0-9a-f])+/gi, (run) => {
    try {
      const text = decodeURIComponent(run);
      return /[\p{C}\p{Z}]/u.test(text) ? run : text;
    } catch {
      return run;
    }
  });
}
