// Talking to the server. Whatever fails on the way is sent again: the server counts it once.
import { sleep } from "../dom.js";
import { remember } from "./memory.js";

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

// Resolves to the reply's body, once all of it has come.
export async function request(path, token, body) {
  const trouble = document.getElementById("trouble");
  for (let wait = 250; ; wait = Math.min(2 * wait, 4000)) {
    try {
      const reply = await fetch(path, {
        method: body ? "POST" : "GET",
        headers: token ? { Authorization: `Bearer ${token}`, "Content-Type": "application/json" } : {},
        body: body && JSON.stringify(body, (_, v) => (typeof v === "string" ? plainText(v) : v)),
        signal: body && AbortSignal.timeout(20000),
      });
      const contents = await reply.blob();
      if (reply.status < 500 && reply.status !== 408 && reply.status !== 429) {
        trouble.hidden = true;
        if (reply.ok) return contents;
        throw new Refusal(reply.status, JSON.parse(await contents.text()).detail);
      }
    } catch (error) {
      if (error instanceof Refusal) throw error;
    }
    trouble.textContent = "The server is not answering. Keep this page open: it is trying again.";
    trouble.hidden = false;
    await sleep(wait);
  }
}

export const requestJson = async (...parts) => JSON.parse(await (await request(...parts)).text());

// An answer is kept in the browser until the server has it, so that a reload cannot lose it.
export async function send(token, response) {
  remember(token, { unsent: response });
  await request("responses", token, response).finally(() => remember(token, { unsent: null }));
}

// Pasted text may hold tabs, or half of an emoji where it was cut short.
const plainText = (text) => text.replace(/[\x00-\x1f]|\p{Surrogate}/gu, " ");
