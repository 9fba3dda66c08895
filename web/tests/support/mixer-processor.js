// Runs a whole device in an AudioWorklet, on a stepped backend. The page sends it messages.

import "./text-coding.js";

import { initSync, Player } from "../pkg/web_tests.js";

class MixerProcessor extends AudioWorkletProcessor {
  #player;
  #block = new Float32Array(2 * 128);

  /** @param {{processorOptions: {module: WebAssembly.Module, voices: number}}} options */
  constructor({ processorOptions: { module, voices } }) {
    super();
    initSync({ module });
    this.#player = Player.stepped(sampleRate);
    this.#player.add_voices(voices, false, false);
    this.port.onmessage = (/** @type {MessageEvent<"click" | number>} */ { data }) =>
      data === "click" ? this.#player.click() : this.#player.move_voices(data);
  }

  /** @param {Float32Array[][]} _inputs @param {Float32Array[][]} outputs */
  process(_inputs, [[left, right]]) {
    this.#player.render(this.#block);
    for (let frame = 0; frame < left.length; frame++) {
      left[frame] = this.#block[2 * frame];
      right[frame] = this.#block[2 * frame + 1];
    }
    return true;
  }
}

registerProcessor("mixer", MixerProcessor);
