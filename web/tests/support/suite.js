// What the browser tests share on Node's side.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before } from "node:test";

import { launch } from "./browser.js";

/** Gives a function that opens a page for one test, which fails if the page shows an error. */
export function useBrowser() {
  let chromium;
  before(async () => (chromium = await launch()));
  after(() => chromium?.close());
  const open = async (t, path, { prepare, allowed = /$^/, ...options } = {}) => {
    const { page, errors } = await chromium.newPage(options);
    t.after(async () => {
      await page.close();
      assert.deepEqual(
        errors.filter((error) => !allowed.test(error)),
        [],
      );
    });
    await prepare?.(page);
    await page.goto(path);
    return page;
  };
  return Object.assign(open, { chromium: () => chromium });
}

/** Opens the page whose globals are `wasm`, the module of tests/module, and `tap.js`. */
export async function openModule(open, t, options) {
  const page = await open(t, "tests/", options);
  await page.evaluate(async () => {
    globalThis.wasm = await import("./pkg/web_tests.js");
    Object.assign(globalThis, await import("./support/tap.js"));
    await globalThis.wasm.default();
  });
  return page;
}

/** Renders a scene of scenes.rs natively. `simd` is for `ALOUD_SIMD`. */
export function renderNatively(scene, file = new Uint8Array(), simd = "") {
  const options = { input: file, maxBuffer: Infinity, env: { ALOUD_SIMD: simd } };
  const bytes = execFileSync(process.env.WEB_REFERENCE, [scene], options);
  return new Float32Array(new Uint8Array(bytes).buffer);
}

/**
 * Renders with the arithmetic of the wasm module: with fused multiply-adds if that uses relaxed
 * SIMD, and otherwise without, which only x86-64 offers.
 */
export function renderAlike(scene, file) {
  return renderNatively(scene, file, isRelaxed ? "scalar" : "baseline");
}

const isRelaxed = process.env.WASM_FEATURES?.includes("+relaxed-simd");

/** How far `renderAlike` may be from the module. */
export const ALIKE = isRelaxed || process.arch === "x64" ? 0 : 1e-5;

export function largestDifference(a, b) {
  assert.equal(a.length, b.length);
  return a.reduce((most, sample, index) => Math.max(most, Math.abs(sample - b[index])), 0);
}

export const peak = (samples) => samples.reduce((most, it) => Math.max(most, Math.abs(it)), 0);

/** A sound file of a second, in which each channel has a rising tone of its own. */
export function soundFile(format, options = [], { channels = 2, seconds = 1 } = {}) {
  const tones = Array.from({ length: channels }, (_, it) => `0.4*sin(${900 + 500 * it}*(t+t*t))`);
  const input = ["-f", "lavfi", "-i", `aevalsrc=${tones.join("|")}:s=48000:d=${seconds}`];
  const args = ["-v", "error", ...input, ...options, "-f", format, "-"];
  return new Uint8Array(execFileSync("ffmpeg", args, { maxBuffer: Infinity }));
}

/**
 * Checks that `heard`, the render quanta of a `Tap`, has every frame of `expected`, in order. A busy
 * machine may put drop-outs in between, and after each the first quantum fades in.
 */
export function assertHeard(heard, expected, tolerance = 0) {
  const size = heard[0].length;
  const matches = (quantum, start, gain) =>
    quantum.every((sample, index) => {
      const wanted = Math.fround(expected[start + index] * gain(Math.floor((index * 128) / size)));
      return Math.abs(sample - wanted) <= tolerance;
    });
  let at = 0;
  for (let start = 0; start + size <= expected.length; start += size) {
    const isWhole = (quantum) => matches(quantum, start, () => 1);
    const fadesIn = (quantum) => matches(quantum, start, (frame) => (frame + 1) / 128);
    // A drop-out within silence leaves no fade to see.
    const followsSilence = peak(expected.subarray(Math.max(start - size, 0), start)) === 0;
    if (!heard[at] || !isWhole(heard[at])) {
      const resumes = (quantum) => fadesIn(quantum) || (followsSilence && isWhole(quantum));
      at = heard.findIndex((quantum, index) => index >= at && resumes(quantum));
    }
    assert.ok(at++ >= 0, `sample ${start} of ${expected.length} was not heard`);
  }
}
