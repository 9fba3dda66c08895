// The demo page and the smallest program, used as a visitor would, and heard through a tap.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { describe, test } from "node:test";

import { openBareTab } from "./support/bare-tab.js";
import { ALIKE, assertHeard, peak, renderAlike, useBrowser } from "./support/suite.js";

/** Runs before the page's own code, and taps what that connects to its output. */
function tapTheOutput() {
  const connect = AudioNode.prototype.connect;
  AudioNode.prototype.connect = function (destination) {
    AudioNode.prototype.connect = connect;
    import("/tests/support/tap.js").then(async ({ Tap }) => {
      globalThis.tap = await Tap.create(this.context);
      this.connect(tap.node);
      console.log(`tapped while ${this.context.state}`);
    });
    return this.connect(destination);
  };
}

describe("a page", () => {
  const open = useBrowser();

  /** Playwright's queries count as gestures, so this makes none. */
  async function openTapped(t, path, options) {
    let tapped;
    const prepare = (page) => {
      tapped = page.waitForEvent("console", (message) => message.text().startsWith("tapped"));
      return page.addInitScript(tapTheOutput);
    };
    const page = await open(t, path, {
      prepare,
      viewport: { width: 1000, height: 760 },
      ...options,
    });
    assert.equal((await tapped).text(), "tapped while suspended");
    return page;
  }

  /**
   * The energy of the treble on the left and on the right, once what was mixed ahead has been
   * played. A drop-out is silent, so only quanta with sound count as time.
   */
  const listen = (page) =>
    page.evaluate(async () => {
      await tap.hear(220);
      const from = tap.quanta.length;
      await tap.hear(150);
      const energy = [0, 0];
      for (const quantum of tap.quanta.slice(from)) {
        quantum
          .subarray(2)
          .forEach((sample, at) => (energy[at % 2] += (sample - quantum[at]) ** 2));
      }
      return energy;
    });

  async function assertLouderOn(side, page) {
    const [left, right] = await listen(page);
    assert.ok(side === "left" ? left > 2 * right : right > 2 * left, `${left} and ${right}`);
  }

  const isSilent = (page) => page.locator("#peak", { hasText: "Silent" }).waitFor();

  async function middleOf(page, selector) {
    const { x, y, width, height } = await page.locator(selector).boundingBox();
    return [x + width / 2, y + height / 2];
  }

  async function stroke(page, from, to) {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 3 });
    await page.mouse.up();
  }

  const OTHERS = ["Kalimba", "Bass", "Drums", "Campfire"];
  const BROOK = "[data-sound=brook]";

  test("waits for a key press, needs no isolation, and plays on in a hidden tab", async () => {
    const { browser, url } = open.chromium();
    const tab = await openBareTab(browser);
    await tab.send("Page.enable");
    await tab.send("Page.addScriptToEvaluateOnNewDocument", { source: `(${tapTheOutput})()` });
    await tab.send("Page.navigate", { url: `${url}hello/` });
    await tab.until(() => globalThis.tap !== undefined);
    const state = () => [tap.node.context.state, document.visibilityState, crossOriginIsolated];
    assert.deepEqual(await tab.evaluate(state), ["suspended", "visible", false]);
    await tab.send("Input.dispatchKeyEvent", { type: "keyDown", key: "a", text: "a" });
    await assertLouderOn("right", tab);

    await openBareTab(browser);
    await tab.until(() => document.hidden);
    await assertLouderOn("right", tab);

    // Some systems suspend a hidden page's sound, and leave it so.
    await tab.evaluate(() => tap.node.context.suspend());
    assert.deepEqual(await tab.evaluate(state), ["suspended", "hidden", false]);
    await tab.send("Page.bringToFront");
    await assertLouderOn("right", tab);
    await tab.send("Page.navigate", { url: "about:blank" });
  });

  test("the demo obeys the mouse, and plays what a native replay of it gives", async (t) => {
    const page = await openTapped(t, "demo/site/");
    for (const name of OTHERS) await page.getByRole("button", { name }).click();
    await page.getByLabel("None").check();
    await assertLouderOn("left", page);

    const [x, y] = await middleOf(page, "#listener");
    await stroke(page, await middleOf(page, BROOK), [x + 120, y]);
    await assertLouderOn("right", page);
    await stroke(page, [x, y], [x + 240, y]);
    await assertLouderOn("left", page);
    await stroke(page, await middleOf(page, "#heading"), [x + 240, y + 80]);
    await assertLouderOn("right", page);

    const table = await page.locator("#table").boundingBox();
    const bottom = table.y + table.height;
    await page.mouse.move(table.x + table.width - 2, bottom - 2);
    await page.mouse.down();
    await page.mouse.move(table.x + table.width - 2, bottom + 9);
    await page.mouse.move(table.x - 9, bottom + 9);
    await page.mouse.up();
    await isSilent(page);
    await page.getByRole("button", { name: "Linear" }).click();
    await assertLouderOn("right", page);

    // Speakers have nothing on the far side, where an ear still hears some, and so does a room.
    const leak = async () => listen(page).then(([left, right]) => left / right);
    const withHrtf = await leak();
    await page.getByRole("switch").uncheck();
    const onSpeakers = await leak();
    await page.getByLabel("Cathedral").check();
    const inCathedral = await leak();
    assert.ok(
      withHrtf > 3 * onSpeakers && inCathedral > 3 * onSpeakers,
      `${[withHrtf, onSpeakers, inCathedral]}`,
    );

    await page.getByRole("switch").check();
    for (const name of OTHERS) await page.getByRole("button", { name }).click();
    await page.waitForFunction(() => document.querySelector("#meter").ariaValueNow > -40);
    const download = page.waitForEvent("download");
    await page.getByRole("button", { name: "Save" }).click();
    const replayed = renderAlike("replay", await readFile(await (await download).path()));
    await listen(page);
    const first = replayed.findIndex((sample) => Math.abs(sample) > 1e-3);
    assert.ok(peak(replayed) > 0.05 && replayed.length - first > 2 * 44_100);
    const heard = await page.evaluate(() => tap.quanta);
    assertHeard(heard, replayed.subarray(first - (first % 256)), ALIKE);
  });

  test("the demo obeys the keyboard", async (t) => {
    const page = await openTapped(t, "demo/site/");
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const times = (count, ...keys) => Array(count).fill(keys).flat();
    await press(
      ...times(4, "Tab", "Space"),
      "Tab",
      ...times(7, "ArrowUp"),
      ...times(6, "ArrowRight"),
    );
    await page.getByLabel("Forest").press("ArrowLeft");
    await assertLouderOn("left", page);
    await page.getByLabel("Listener").focus();
    await press(...times(12, "ArrowLeft"));
    await assertLouderOn("right", page);
    await press("Tab", ...times(12, "ArrowRight"));
    await assertLouderOn("left", page);
    // The brook is now 2 m away.
    await press("Tab", ...times(4, "ArrowLeft"), ...times(10, "ArrowDown"));
    assert.equal(await page.locator("#table").getAttribute("aria-valuetext"), "0% at 2 m");
    await isSilent(page);
  });

  test("the demo obeys touch, and fits a phone", async (t) => {
    const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
    const page = await openTapped(t, "demo/site/", phone);
    for (const name of OTHERS) await page.getByRole("button", { name }).tap();
    await page.getByLabel("None").tap();
    await page.locator("#map").scrollIntoViewIfNeeded();
    await assertLouderOn("left", page);

    const session = await page.context().newCDPSession(page);
    const [from, [x, y]] = [await middleOf(page, BROOK), await middleOf(page, "#listener")];
    const touch = (type, ...points) =>
      session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: points.map(([x, y]) => ({ x, y })),
      });
    await touch("touchStart", from);
    await touch("touchMove", [x, y + 70]);
    await touch("touchMove", [x + 70, y]);
    await touch("touchEnd");
    await assertLouderOn("right", page);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  });
});
