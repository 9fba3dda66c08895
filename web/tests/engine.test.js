// The engine in a browser, beside the same code run natively.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";

import {
  ALIKE,
  largestDifference,
  openModule,
  peak,
  renderAlike,
  renderNatively,
  soundFile,
  useBrowser,
} from "./support/suite.js";

const kept = (name) =>
  new Uint8Array(readFileSync(new URL(`../../tests/data/${name}`, import.meta.url)));

/** How far the lack of fused multiply-adds may move a sample. */
const ROUNDING = 1e-5;

const SCENES = {
  "32 voices": () => ["voices"],
  5.1: () => ["surround"],
  "the built-in HRTF": () => ["hrtf"],
  "a SOFA set": () => ["sofa", new Uint8Array(readFileSync("/usr/share/libmysofa/default.sofa"))],
  "every effect": () => ["effects"],
  "a tree of buses": () => ["buses"],
  "a clock, a tween, a custom effect and two listeners": () => ["music"],
  "a WAV stream": () => ["stream", soundFile("wav")],
  "a FLAC stream": () => ["stream", soundFile("flac")],
  "an MP3 stream": () => ["stream", soundFile("mp3")],
  "a Vorbis stream": () => ["stream", soundFile("ogg", ["-c:a", "libvorbis"])],
  "an Opus stream": () => ["stream", soundFile("opus")],
  "a recording of version 1": () => ["replay", kept("version-1.aloud")],
  "a recording of version 2": () => ["replay", kept("version-2.aloud")],
};

describe("the engine", () => {
  const open = useBrowser();

  test("gives the samples of a native render", async (t) => {
    const page = await openModule(open, t);
    for (const [name, make] of Object.entries(SCENES)) {
      await t.test(name, async (t) => {
        const [scene, file = new Uint8Array()] = make();
        const samples = await page.evaluate((args) => wasm.render(...args), [scene, file]);
        const fromFused = largestDifference(samples, renderNatively(scene, file));
        t.diagnostic(`at most ${fromFused.toExponential(1)} from this processor's best`);
        assert.ok(peak(samples) > 0.02);
        assert.ok(fromFused < ROUNDING);
        // These decoders build tables with the platform's own sine.
        if (/Vorbis|Opus/.test(name)) return;
        const fromAlike = largestDifference(samples, renderAlike(scene, file));
        assert.ok(fromAlike <= ALIKE, `${fromAlike} from the same arithmetic`);
      });
    }
  });

  test("makes recordings that replay natively", async (t) => {
    const page = await openModule(open, t);
    const [recording, played] = await page.evaluate(() => [
      wasm.record("buses"),
      wasm.render("buses", []),
    ]);
    assert.ok(largestDifference(played, renderAlike("replay", recording)) <= ALIKE);
  });

  test("outlives the damaged files that make decoding libraries panic", async (t) => {
    const page = await openModule(open, t);
    const decode = (name) => page.evaluate((file) => wasm.decode(file).length, kept(name));
    await assert.rejects(decode("wide-code-book.ogg"), /code books/);
    assert.equal(await decode("mixed-blocks-8-khz.mp3"), 3 * 576);
  });

  test("passes the checks of checks.rs", async (t) => {
    const page = await openModule(open, t);
    const names = await page.evaluate(() =>
      Object.keys(wasm).filter((it) => it.startsWith("check_")),
    );
    assert.notEqual(names.length, 0);
    for (const name of names) {
      await t.test(name, () => page.evaluate((name) => wasm[name](), name));
    }
  });

  test("gives the same samples within an AudioWorklet", async (t) => {
    const page = await openModule(open, t);
    const [inWorklet, onPage] = await page.evaluate(async () => {
      const { createMixer } = await import("./support/mixer.js");
      const context = new OfflineAudioContext(2, 4_800, 48_000);
      (await createMixer(context, 8)).connect(context.destination);
      const [player, samples] = [wasm.Player.stepped(48_000), new Float32Array(2 * 4_800)];
      player.add_voices(8, false, false);
      player.render(samples);
      return [
        (await context.startRendering()).getChannelData(1),
        samples.filter((_, at) => at % 2),
      ];
    });
    assert.ok(peak(onPage) > 0.001);
    assert.equal(largestDifference(inWorklet, onPage), 0);
  });
});
