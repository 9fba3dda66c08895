// What the benchmarks run within the page.

import init, { Player } from "../tests/pkg/web_tests.js";
import { createMixer } from "../tests/support/mixer.js";
import { Tap } from "../tests/support/tap.js";

await init();

/** @param {number} seconds */
const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

/**
 * Plays voices that move 60 times a second, until the page closes.
 * @param {{voices: number, hrtf: boolean, reverb: boolean}} scene
 */
export async function play({ voices, hrtf, reverb }) {
  const player = Player.live(new AudioContext({ sampleRate: 48_000 }).destination, 2);
  player.add_voices(voices, hrtf, reverb);
  setInterval(() => player.move_voices(performance.now() / 1000), 1000 / 60);
  // The browser compiles hot wasm a second time meanwhile.
  while (player.seconds() < 4) await sleep(0.1);
  if (player.mixed_voices() !== voices) throw new Error("some voices are not mixed");
  return player;
}

/**
 * @typedef {object} Trial
 * @property {boolean} inWorklet Where the device is.
 * @property {number} [fixedMs] A lead that does not adapt.
 * @property {number} frameMs The work in each animation frame.
 * @property {number} hitchMs More work, once in two seconds.
 * @property {number} seconds
 */

/**
 * Plays 64 moving voices on a busy page, and a click twice a second. Latency is from the call to
 * the click's place in the audio graph. A drop-out is a run of silent quanta there. Apart from
 * those, the browser counts the times that its own audio thread was late.
 * @param {Trial} trial
 */
export async function measure({ inWorklet, fixedMs, frameMs, hitchMs, seconds }) {
  const context = new AudioContext({ sampleRate: 48_000 });
  const tap = await Tap.create(context);
  /** @type {{click(): void, move_voices(seconds: number): void}} */
  let player;
  if (inWorklet) {
    const node = await createMixer(context, 64);
    node.connect(tap.node);
    player = {
      click: () => node.port.postMessage("click"),
      move_voices: (at) => node.port.postMessage(at),
    };
  } else {
    const live = (player = Player.live(tap.node, 2, fixedMs));
    live.add_voices(64, false, false);
  }
  await tap.hear(750);

  const missed = () => Reflect.get(context, "playbackStats")?.underrunEvents ?? NaN;
  const missedBefore = missed();
  /** @type {number[]} */
  const calls = [];
  const [first, began] = [tap.quanta.length, performance.now()];
  for (let now = 0, hitches = 0; now < 1000 * seconds; now = performance.now() - began) {
    player.move_voices(now / 1000);
    if (now > 487 * calls.length) {
      calls.push(context.currentTime);
      player.click();
    }
    const hitch = now > 2000 * hitches + 1000 ? (hitches++, hitchMs) : 0;
    while (performance.now() - began < now + frameMs + hitch);
    await new Promise(requestAnimationFrame);
  }
  await tap.hear(150);

  const peaks = tap.quanta.map((quantum) => Math.max(...quantum.map(Math.abs)));
  const clicks = tap.starts.filter((_, at) => peaks[at] > 0.5 && peaks[at - 1] <= 0.5);
  const latencies = calls.flatMap((call) => {
    const heard = clicks.find((frame) => frame / context.sampleRate >= call);
    return heard ? [heard / context.sampleRate - call] : [];
  });
  return {
    latency: latencies.sort((a, b) => a - b)[latencies.length >> 1],
    browserLatency: context.baseLatency + context.outputLatency,
    missed: missed() - missedBefore,
    dropOuts: peaks.filter((peak, at) => at > first && peak === 0 && peaks[at - 1] > 0).length,
  };
}
