// A part of a page that draws itself from a request of its own.

import { fill } from "./dom.js";
import { failure } from "./parts.js";

// Returns a function to call at each beat. It loads once, again after `everyMs` or when it is
// given `true`, and at every beat while the failure is one that may pass.
export function loader(node, load, draw, everyMs = Infinity) {
  let due = 0;
  let busy = false;
  let drawn = false;
  return async (now = false) => {
    if (now) due = 0;
    if (busy || performance.now() < due) return;
    busy = true;
    const began = performance.now();
    due = began + everyMs;
    try {
      fill(node, draw(await load()));
      drawn = true;
      if (due) due += 4 * (performance.now() - began); // a costly question is asked less often
    } catch (error) {
      if (error.status === undefined) throw error;
      const outage = error.status === 0 || error.status === 503;
      if (outage || error.empty) due = 0;
      if (!(outage && drawn)) fill(node, failure(error));
    } finally {
      busy = false;
    }
  };
}
