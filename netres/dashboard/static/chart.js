// The rate over time.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { duration, rate, time } from "./format.js";
import { t } from "./language.js";
import { ALWAYS, loader } from "./loader.js";
import { card } from "./parts.js";

const SPANS = [120, 900, 3600, 86_400, 604_800];
let span = 120;

export function rateCard() {
  const [plot, choices] = [
    h("div.chart"),
    h("div.segments", { role: "group", "aria-label": t("Span") }),
  ];
  const load = loader(plot, () => get("rates", { seconds: span }), draw);
  const update = (urgent) => load(ALWAYS, urgent);
  const choice = (value) =>
    h("button", { value, "aria-pressed": `${value === span}` }, duration(value));
  const showChoices = () => fill(choices, SPANS.map(choice));
  choices.addEventListener("click", (event) => {
    span = Number(event.target.value ?? span);
    showChoices();
    update(true);
  });
  showChoices();
  return { node: card(t("Rate a minute"), choices, plot), update };
}

// The top of the scale: a round number whose half is round too.
function ceiling(most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(most, 20)));
  return power * [1, 2, 3, 4, 6, 8, 10].find((step) => step * power >= Math.max(most, 20));
}

function draw({ seconds, points }) {
  const end = points.at(-1)?.time ?? Date.now() / 1000;
  const top = ceiling(Math.max(0, ...points.flatMap((point) => [point.stored, point.fetched])));
  const x = (point) => Math.max(0, 100 - (100 * (end - point.time)) / seconds).toFixed(2);
  const line = (name) =>
    points.map((p) => `${x(p)} ${(100 - (100 * p[name]) / top).toFixed(2)}`).join("L");
  const style = seconds > 86_400 ? { weekday: "short", hour: "2-digit", minute: "2-digit" } : null;
  const clock = (at) => time(at * 1000, style ?? { timeStyle: seconds < 900 ? "medium" : "short" });
  const hint = (point, at) => {
    const from = at ? x(points[at - 1]) : x(point);
    const values = { stored: rate(point.stored), fetched: rate(point.fetched) };
    const text = `${clock(point.time)}: ${t("{stored} stored, {fetched} fetched", values)}`;
    return h(
      "rect",
      { x: from, width: (x(point) - from).toFixed(2), height: 100 },
      h("title", {}, text),
    );
  };
  const label = t("Items stored a minute; now {rate}", { rate: rate(points.at(-1)?.stored ?? 0) });
  return [
    h(
      "div.scale",
      {},
      [top, top / 2, 0].map((value) => h("span", {}, rate(value))),
    ),
    h(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label },
      [0, 50, 100].map((y) => h("line", { x2: 100, y1: y, y2: y })),
      points.length > 0 && [
        h("path.area", { d: `M${x(points[0])} 100L${line("stored")}V100Z` }),
        h("path.fetched", { d: `M${line("fetched")}` }),
        h("path.stored", { d: `M${line("stored")}` }),
        points.map(hint),
      ],
    ),
    h(
      "div.times",
      {},
      h("span", {}, clock(end - seconds)),
      h("span", {}, h("i.key.stored"), t("stored"), h("i.key.fetched"), t("fetched")),
      h("span", {}, clock(end)),
    ),
  ];
}
