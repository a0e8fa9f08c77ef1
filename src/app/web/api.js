// Asks the server. Each answer is lines of JSON: any number with `progress`, and then the `result` or `error`.

import { words } from "./words.js";

/** @typedef {{signal?: AbortSignal, file?: Blob, progress?: (progress: any) => void, token?: string}} Options */

/**
 * The token is read for each request, so a tab outlasts a restart once any tab has the new one.
 * @param {string} name
 * @param {unknown} request
 * @param {Options} options Aborting the signal stops the server's work too.
 * @returns {Promise<any>}
 */
export async function ask(name, request = {}, { signal, file, progress, token } = {}) {
  const text = JSON.stringify(request);
  const headers = { Authorization: `Bearer ${token ?? localStorage.getItem("token")}` };
  const address = `/api/${name}${file ? `?${encodeURIComponent(text)}` : ""}`;
  // A small save still goes out when the tab is closed at once.
  const keepalive = name === "save" && text.length < 20_000;
  try {
    const response = await fetch(address, { method: "POST", headers, body: file ?? text, signal, keepalive });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let unread = "";
    for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
      const lines = (unread + part.value).split("\n");
      unread = lines.pop() ?? "";
      for (const line of lines.map((one) => JSON.parse(one))) {
        signal?.throwIfAborted();
        if ("error" in line) throw new Error(response.status === 401 ? words.noToken : words.refused(line.error));
        if ("result" in line) return line.result;
        progress?.(line.progress);
      }
    }
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  throw new Error(words.noServer);
}

/** Takes the token out of the address, where a bookmark or a stream would show it. */
export async function signIn() {
  const query = new URLSearchParams(location.search);
  history.replaceState(null, "", `/${location.hash}`);
  const launch = query.get("launch");
  const token = launch ? await ask("launch", {}, { token: launch }) : query.get("token");
  if (token) localStorage.setItem("token", token);
}

/** Lets only the latest of a series of requests run. */
export class Latest {
  controller = new AbortController();

  /** @param {AbortSignal} leaving It ends the series. */
  constructor(leaving) {
    this.leaving = leaving;
  }

  cancel() {
    this.controller.abort();
  }

  /** Cancels the request before, and gives the signal for the next. */
  next() {
    this.cancel();
    this.controller = new AbortController();
    return AbortSignal.any([this.leaving, this.controller.signal]);
  }
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function pause(milliseconds, signal) {
  return new Promise((resolve, reject) => {
    setTimeout(() => (signal?.aborted ? reject(signal.reason) : resolve()), milliseconds);
  });
}
