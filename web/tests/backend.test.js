// The Web Audio backend, playing in real time. No test here depends on keeping up.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { assertHeard, openModule, soundFile, useBrowser } from "./support/suite.js";

describe("the backend", () => {
  const open = useBrowser();

  /** A page with a `player` that plays into a `tap`, on a context of the page's own. */
  async function openPlayer(t, channels = 2, options = {}) {
    const page = await openModule(open, t, options);
    await page.evaluate(async (channels) => {
      globalThis.context = new AudioContext({ sampleRate: 48_000 });
      globalThis.tap = await Tap.create(context, channels);
      globalThis.player = wasm.Player.live(tap.node, channels);
      await context.resume();
    }, channels);
    return page;
  }

  for (const channels of [2, 6]) {
    test(`plays every sample of a stream of ${channels} channels, across a stall`, async (t) => {
      const page = await openPlayer(t, channels);
      const { heard, expected, underruns } = await page.evaluate(
        async (file) => {
          player.stream(file);
          await tap.hear(20);
          const stallsUntil = context.currentTime + 0.3;
          while (context.currentTime < stallsUntil);
          await tap.until(() => player.events().includes("Stopped"));
          const end = player.seconds();
          await tap.until(() => player.seconds() > end + 0.5);
          return { heard: tap.quanta, expected: wasm.decode(file), underruns: player.underruns() };
        },
        soundFile("flac", [], { channels }),
      );
      assert.equal(expected.length, 48_000 * channels);
      assertHeard(heard, expected);
      assert.ok(underruns > 0);
    });
  }

  test("reports a closed context as a loss, and plays on another", async (t) => {
    const page = await openPlayer(t);
    await page.evaluate(() => tap.until(() => player.seconds() > 0).then(() => context.close()));
    await page.waitForFunction(() => /Disconnected.*was closed/.test(player.events()));
    await page.evaluate(async () => {
      const other = await Tap.create(new AudioContext());
      player.reopen(other.node);
      player.add_voices(1, false, false);
      await other.hear(10);
    });
  });

  test("reports a worklet that the page's policy forbids", async (t) => {
    const prepare = (page) =>
      page.route("**/tests/", async (route) => {
        const headers = {
          "content-type": "text/html",
          "content-security-policy": "script-src 'self' 'unsafe-eval'",
        };
        await route.fulfill({ response: await route.fetch(), headers });
      });
    const page = await openPlayer(t, 2, { prepare, allowed: /Content Security Policy/ });
    await page.waitForFunction(() => /Disconnected.*did not load/.test(player.events()));
  });

  test("shares a context between devices, and lets a handler close one", async (t) => {
    const page = await openPlayer(t);
    await page.evaluate(async () => {
      const disconnect = AudioNode.prototype.disconnect;
      await new Promise((resolve) => {
        AudioNode.prototype.disconnect = function () {
          resolve(disconnect.call(this));
        };
        wasm.Player.live(tap.node, 2).close_from_a_handler();
      });
      player.add_voices(1, false, false);
      await tap.hear(100);
    });
    assert.equal(await page.evaluate(() => context.state), "running");
  });

  test("refuses to open in a worker", async (t) => {
    const page = await openModule(open, t);
    const message = await page.evaluate(() => {
      const code = `import init, { Player } from "${location}pkg/web_tests.js";
        await init();
        try { Player.live(undefined, 2); } catch (error) { postMessage(error.message); }`;
      const url = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
      return new Promise((resolve) => {
        new Worker(url, { type: "module" }).onmessage = ({ data }) => resolve(data);
      });
    });
    assert.match(message, /main thread/);
  });
});
