// How far ahead the worklet has the page mix, on a simulated clock.

import assert from "node:assert/strict";
import { test } from "node:test";

const MS = 48;
let Processor;
Object.assign(globalThis, {
  sampleRate: 1000 * MS,
  registerProcessor: (_, type) => (Processor = type),
  AudioWorkletProcessor: class {
    requests = [];
    port = { postMessage: (request) => this.requests.push(request) };
  },
});
await import("../../crates/backend-web/src/processor.js");

/** A page that answers with a constant 1, unless it is busy. */
class Page {
  dropOuts = 0;
  /** In milliseconds. */
  lead = 0;
  largestJump = 0;
  last = 1;

  constructor(mostMs = 200) {
    const processorOptions = { channels: 1, leastFrames: 40 * MS, mostFrames: mostMs * MS };
    this.processor = new Processor({ processorOptions });
    this.run(100).last = 1;
    this.largestJump = 0;
  }

  run(milliseconds, isBusy = false) {
    for (let frames = 0; frames < milliseconds * MS; frames += 128) {
      const plane = new Float32Array(128);
      assert.ok(this.processor.process([], [[plane]]));
      for (const sample of plane) {
        this.largestJump = Math.max(this.largestJump, Math.abs(sample - this.last));
        this.last = sample;
      }
      for (const [wanted, dropOuts, ahead] of isBusy ? [] : this.processor.requests.splice(0)) {
        this.processor.port.onmessage({ data: new Float32Array(wanted).fill(1) });
        this.dropOuts += dropOuts;
        this.lead = ahead / MS;
      }
    }
    return this;
  }

  stall(milliseconds, times = 1) {
    while (times--) this.run(milliseconds, true).run(500);
    return this;
  }
}

test("a stall within the lead is not heard", () => {
  const page = new Page().stall(30, 10);
  assert.deepEqual([page.dropOuts, page.largestJump], [0, 0]);
  assert.ok(page.lead > 34 && page.lead <= 40);
});

test("a longer stall drops out once, without a click, and is bridged from then on", () => {
  const page = new Page().stall(100, 60);
  assert.equal(page.dropOuts, 1);
  assert.ok(page.largestJump > 0 && page.largestJump < 0.01);
  assert.ok(page.lead > 100 && page.lead < 140);
});

test("the lead comes back down on a calm page", () => {
  const page = new Page().stall(150).run(40_000);
  assert.equal(page.dropOuts, 1);
  assert.ok(page.lead <= 40);
});

test("a stall that no lead would bridge adds no latency", () => {
  const page = new Page().stall(2_000);
  assert.equal(page.dropOuts, 1);
  assert.ok(page.lead <= 40);
});

test("a fixed lead stays as it is", () => {
  const page = new Page(40).stall(60, 5);
  assert.equal(page.dropOuts, 5);
  assert.ok(page.lead <= 40);
});

test("a closed output lets its processor go", () => {
  const { processor } = new Page();
  processor.port.onmessage({ data: null });
  assert.equal(processor.process([], [[new Float32Array(128)]]), false);
});
