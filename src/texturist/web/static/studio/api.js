// Talking to the studio's server. The token stays after the link's #, which browsers never send.
import { download, sleep } from "../dom.js";

async function call(method, path, body) {
  const reply = await fetch(`/api/${path}`, {
    method,
    headers: { Authorization: `Bearer ${location.hash.slice(1)}` },
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => Promise.reject(new Error("The studio has stopped. Start it again, and open its new link.")));
  if (reply.ok) return reply;
  const { detail } = await reply.json().catch(() => ({}));
  throw new Error(typeof detail === "string" ? detail : "That failed. The terminal has the details.");
}

export const get = async (path) => (await call("GET", path)).json();
export const post = async (path, body) => (await call("POST", path, body)).json();
export const file = async (path) => (await call("GET", path)).blob();
export const save = async (key, name) => download(await file(`files/${key}/${name}`), name);

// The URL of the preview of a step or a job, once it has been fetched.
const previews = new Map();
export function previewOf(key) {
  if (!previews.has(key)) previews.set(key, file(`files/${key}/preview.jpg`).then(URL.createObjectURL));
  return previews.get(key);
}

// Resolves to a job's result, or to null if it was cancelled, by `signal` or from another tab.
export async function awaitJob(job, onProgress, signal) {
  while (!signal.aborted) {
    const state = await get(`jobs/${job}`);
    if (state.cancelled) return null;
    if (state.problem) throw new Error(state.problem);
    if (state.done) return { ...state, job };
    onProgress(state.progress);
    await sleep(100);
  }
  await call("DELETE", `jobs/${job}`);
  return null;
}

// Makes `work` follow a slider: one call at a time, and always one more after the last change.
export function following(work) {
  let running = false, stale = false;
  return async () => {
    stale = true;
    if (running) return;
    running = true;
    try {
      while (stale) {
        stale = false;
        await work();
      }
    } finally {
      running = false;
    }
  };
}
