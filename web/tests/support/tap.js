// Listens to an audio graph from within a page.

/** A node that keeps all that is played into it. */
export class Tap {
  /** Each render quantum so far, with its frames interleaved. @type {Float32Array[]} */
  quanta = [];
  /** The context's frame at the start of each. @type {number[]} */
  starts = [];

  /** @param {BaseAudioContext} context @param {number} channels */
  static async create(context, channels = 2) {
    await context.audioWorklet.addModule(new URL("tap-processor.js", import.meta.url));
    return new Tap(context, channels);
  }

  /** @param {BaseAudioContext} context @param {number} channelCount */
  constructor(context, channelCount) {
    this.node = new AudioWorkletNode(context, "tap", {
      channelCount,
      channelCountMode: "explicit",
    });
    this.node.connect(context.destination);
    this.node.port.onmessage = (/** @type {MessageEvent<[number, Float32Array]>} */ { data }) => {
      this.starts.push(data[0]);
      this.quanta.push(data[1]);
    };
  }

  /** Waits for so many more quanta with sound in them. @param {number} count */
  async hear(count) {
    for (let at = this.quanta.length; count > 0; at++) {
      while (at >= this.quanta.length) await this.#next();
      if (this.quanta[at].some((sample) => sample !== 0)) count--;
    }
  }

  /** Waits for `isDone`, with no timer for a hidden tab to slow down. @param {() => boolean} isDone */
  async until(isDone) {
    while (!isDone()) await this.#next();
  }

  #next() {
    return new Promise((resolve) =>
      this.node.port.addEventListener("message", resolve, { once: true }),
    );
  }
}
