// The audio thread's side of tap.js.

class TapProcessor extends AudioWorkletProcessor {
  #channels;

  /** @param {{channelCount: number}} options */
  constructor({ channelCount }) {
    super();
    this.#channels = channelCount;
  }

  /** @param {Float32Array[][]} inputs */
  process([planes]) {
    const quantum = new Float32Array(128 * this.#channels);
    planes.forEach((plane, channel) => {
      plane.forEach((sample, frame) => (quantum[frame * this.#channels + channel] = sample));
    });
    this.port.postMessage([currentFrame, quantum], [quantum.buffer]);
    return true;
  }
}

registerProcessor("tap", TapProcessor);

export {};
