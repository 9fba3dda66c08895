// A tab that is driven without Playwright, which keeps its own tabs visible and makes gestures.

import { setTimeout as sleep } from "node:timers/promises";

/** Opens one in front of the others. */
export async function openBareTab(browser) {
  const session = await browser.newBrowserCDPSession();
  const { targetId } = await session.send("Target.createTarget", { url: "about:blank" });
  const { sessionId } = await session.send("Target.attachToTarget", { targetId });
  const waiting = [];
  session.on("Target.receivedMessageFromTarget", ({ message }) => {
    const { id, result, error } = JSON.parse(message);
    waiting[id]?.(result ?? Promise.reject(new Error(error.message)));
  });

  function send(method, params) {
    return new Promise((resolve, reject) => {
      const message = JSON.stringify({ id: waiting.push(resolve) - 1, method, params });
      session.send("Target.sendMessageToTarget", { sessionId, message }).catch(reject);
    });
  }

  async function evaluate(code) {
    const params = { expression: `(${code})()`, awaitPromise: true, returnByValue: true };
    const { result, exceptionDetails } = await send("Runtime.evaluate", params);
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  async function until(isDone) {
    while (!(await evaluate(isDone))) await sleep(100);
  }
  return { send, evaluate, until };
}
