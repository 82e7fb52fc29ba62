// The JSON API, and the addresses of the pages.

export function query(values = {}) {
  const given = Object.entries(values).filter(([, value]) => value != null && value !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export const pageUrl = (name, values) => `#/${name}${query(values)}`;

export const get = (path, values) =>
  send(`/api/${path}${query(values)}`, { signal: AbortSignal.timeout(60_000) });

export const post = (path, body = {}) =>
  send(`/api/${path}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

async function send(url, options) {
  let response, body;
  try {
    response = await fetch(url, options);
    body = await response.json();
  } catch {
    const message = "the dashboard does not answer: check that `netres serve` is running";
    throw Object.assign(new Error(message), { status: 0 });
  }
  if (response.ok) return body;
  const empty = body.collection === false;
  throw Object.assign(new Error(body.error), { status: response.status, empty });
}
