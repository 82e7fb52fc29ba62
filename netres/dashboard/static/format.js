// Numbers, times and URLs as a person reads them.

export const number = (n) => Math.round(n).toLocaleString("en");
export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
export const rate = (n) => (n > 0 && n < 10 ? n.toFixed(1) : number(n));
export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
export const words = (name) => name.replaceAll("_", " ");

export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

export function bytes(n) {
  const power = Math.min(3, Math.floor(Math.log10(n || 1) / 3));
  return `${(n / 1000 ** power).toFixed(power ? 1 : 0)} ${["B", "kB", "MB", "GB"][power]}`;
}

export function duration(seconds) {
  if (seconds < 100) return `${Math.round(seconds)} s`;
  if (seconds < 6000) return `${Math.round(seconds / 60)} min`;
  if (seconds < 172_800) return `${Math.round(seconds / 3600)} h`;
  return `${number(seconds / 86_400)} days`;
}

export const time = (when, options = { dateStyle: "medium", timeStyle: "short" }) =>
  new Date(when).toLocaleString("en-GB", options);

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
