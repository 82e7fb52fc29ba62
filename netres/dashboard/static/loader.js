// A part of a page that draws itself from a request of its own.

import { fill } from "./dom.js";
import { failure } from "./parts.js";

// Returns a function to call at each beat, with a `version` that differs whenever the answer may.
// It loads when that has changed, but between loads it rests for `restMs`, and `thrift` times as
// long as the last one took. While a failure is one that may pass, it tries again at every beat.
export function loader(node, load, draw, restMs = 0, thrift = 4) {
  let loadedFor = Symbol();
  let restUntil = 0;
  let busy = false;
  let drawn = false;
  return async (version, urgent = false) => {
    if (busy || version === loadedFor || (performance.now() < restUntil && !urgent)) return;
    busy = true;
    const began = performance.now();
    try {
      fill(node, draw(await load()));
      [drawn, loadedFor] = [true, version];
      restUntil = began + restMs + thrift * (performance.now() - began);
    } catch (error) {
      if (error.status === undefined) throw error;
      const outage = error.status === 0 || error.status === 503;
      if (!outage && !error.empty) loadedFor = version;
      if (!(outage && drawn)) fill(node, failure(error));
    } finally {
      busy = false;
    }
  };
}

// The version of an answer that may change at any moment.
export const ALWAYS = NaN;
