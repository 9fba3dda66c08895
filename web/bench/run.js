// `node run.js [size] [cpu] [latency]` prints the tables of docs/web.md.

import { readFileSync } from "node:fs";
import { loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { brotliCompressSync, gzipSync } from "node:zlib";

import { launch } from "../tests/support/browser.js";

const SECONDS = 10;
const PAGE = "/bench/page.js";

const wants = (/** @type {string} */ table) =>
  process.argv.length < 3 || process.argv.includes(table);
const row = (/** @type {unknown[]} */ ...cells) => console.log(`| ${cells.join(" | ")} |`);
const { browser, newPage, close } = await launch();

function sizes() {
  row("Module", "Size", "gzip", "Brotli");
  for (const module of ["hello/pkg/web_hello", "demo/site/pkg/web_demo", "tests/pkg/web_tests"]) {
    const bytes = readFileSync(new URL(`../${module}_bg.wasm`, import.meta.url));
    const forms = [bytes, gzipSync(bytes, { level: 9 }), brotliCompressSync(bytes)];
    row(module, ...forms.map((form) => `${Math.round(form.length / 1000)} kB`));
  }
}

/** @template T @param {(page: import("playwright-core").Page) => Promise<T>} work */
async function onPage(work) {
  const { page, errors } = await newPage();
  await page.goto("tests/");
  const result = await work(page);
  if (errors.length) throw new Error(errors.join("\n"));
  await page.close();
  return result;
}

/** CPU time over the time that was played: of the page's thread, and of its whole process. */
async function cpu() {
  row("Scene", "The page's thread", "The tab's process");
  for (const [voices, hrtf, reverb] of [
    [0, 0, 0],
    [64, 0, 0],
    [64, 0, 1],
    [64, 1, 0],
  ]) {
    const shares = await onPage(async (page) => {
      const session = await page.context().newCDPSession(page);
      await session.send("Performance.enable");
      const scene = { voices, hrtf: !!hrtf, reverb: !!reverb };
      const player = await page.evaluateHandle(
        async (it) => (await import(it.PAGE)).play(it.scene),
        { PAGE, scene },
      );
      const read = async () => {
        const { metrics } = await session.send("Performance.getMetrics");
        const times = ["ThreadTime", "ProcessTime"].map(
          (name) => metrics.find((it) => it.name === name)?.value ?? NaN,
        );
        return { times, played: await player.evaluate((it) => it.seconds()) };
      };
      const before = await read();
      const after = await sleep(1000 * SECONDS).then(read);
      return after.times.map(
        (time, at) => (time - before.times[at]) / (after.played - before.played),
      );
    });
    const name = `${voices} voices${hrtf ? ", HRTF" : ""}${reverb ? ", reverb" : ""}`;
    row(name, ...shares.map((share) => `${(100 * share).toFixed(1)}%`));
  }
}

async function latency() {
  const pages = {
    Idle: [0, 0],
    "12 ms a frame": [12, 0],
    "And 80 ms": [12, 80],
    "And 300 ms": [12, 300],
  };
  const places = {
    "The page, as by default": { inWorklet: false },
    "The page, 20 ms fixed": { inWorklet: false, fixedMs: 20 },
    "A worklet": { inWorklet: true },
  };
  let browserLatency = 0;
  row("Mixer on", ...Object.keys(pages));
  for (const [name, place] of Object.entries(places)) {
    const cells = [];
    for (const [frameMs, hitchMs] of Object.values(pages)) {
      const trial = { ...place, frameMs, hitchMs, seconds: SECONDS };
      const result = await onPage((page) =>
        page.evaluate(async (it) => (await import(it.PAGE)).measure(it.trial), { PAGE, trial }),
      );
      cells.push(`${Math.round(1000 * result.latency)} ms, ${result.dropOuts} + ${result.missed}`);
      browserLatency = result.browserLatency;
    }
    row(name, ...cells);
  }
  console.log(
    `Each has the median latency, and the drop-outs in ${SECONDS} s: ours + the browser's.`,
  );
  console.log(`The browser's output adds ${Math.round(1000 * browserLatency)} ms.`);
}

for (const [name, table] of Object.entries({ size: sizes, cpu, latency })) {
  if (!wants(name)) continue;
  await table();
  console.log(`Chromium ${browser.version()}, load average ${loadavg()[0].toFixed(1)}\n`);
}
await close();
