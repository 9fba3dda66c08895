// The audio thread's side of an output: it asks the page for blocks, plays them, and decides how
// far ahead they are mixed. All lengths are in frames.

/** Blocks are asked for in multiples of this. */
const BLOCK = 256;
/** After a drop-out, the lead is this many times as long as the page was away. */
const HEADROOM = 1.25;
/** Each time this has passed with no drop-out, half of the lead that went unused is given up. */
const CALM = 10 * sampleRate;
/** So much of the queue does not count as unused. */
const RESERVE = 0.01 * sampleRate;

class OutputProcessor extends AudioWorkletProcessor {
  /** @type {Float32Array[]} */
  #blocks = [];
  /** The samples of the first block that have been played. */
  #played = 0;
  #queued = 0;
  /** What was asked for and has not arrived. */
  #awaited = 0;
  /** What `#queued` and `#awaited` are kept at together. */
  #lead;
  #leastLead;
  #mostLead;
  #hasStarted = false;
  /** How long the queue has been filling, at the start or after a drop-out. Null while it plays. */
  #gap = /** @type {number | null} */ (0);
  #dropOuts = 0;
  #calm = 0;
  #leastQueued = Infinity;
  #lastFrame;
  #isClosed = false;

  /** @param {{processorOptions: {channels: number, leastFrames: number, mostFrames: number}}} options */
  constructor({ processorOptions: { channels, leastFrames, mostFrames } }) {
    super();
    this.#lead = this.#leastLead = leastFrames;
    this.#mostLead = mostFrames;
    this.#lastFrame = new Float32Array(channels);
    this.port.onmessage = (/** @type {MessageEvent<Float32Array | null>} */ { data }) => {
      this.#isClosed ||= !data;
      if (!data) return;
      this.#blocks.push(data);
      this.#queued += data.length / channels;
      this.#awaited -= data.length / channels;
    };
  }

  /** @param {Float32Array[][]} _inputs @param {Float32Array[][]} outputs */
  process(_inputs, outputs) {
    const planes = outputs[0];
    const frames = planes[0].length;
    if (this.#gap === null && this.#queued < frames) {
      this.#gap = 0;
      this.#dropOuts++;
    }
    if (this.#gap === null) {
      this.#play(planes, false);
      this.#shortenLead(frames);
    } else if (this.#queued >= Math.max(this.#lead, frames)) {
      if (this.#hasStarted) this.#lengthenLead(this.#gap);
      this.#play(planes, this.#hasStarted);
      this.#gap = null;
      this.#hasStarted = true;
    } else {
      this.#fadeOut(planes);
      this.#gap += frames;
    }
    this.#request(frames);
    return !this.#isClosed;
  }

  /** @param {Float32Array[]} planes @param {boolean} fadesIn */
  #play(planes, fadesIn) {
    const frames = planes[0].length;
    for (let frame = 0; frame < frames; frame++) {
      const block = this.#blocks[0];
      const gain = fadesIn ? (frame + 1) / frames : 1;
      for (let channel = 0; channel < planes.length; channel++) {
        this.#lastFrame[channel] = planes[channel][frame] = block[this.#played++] * gain;
      }
      if (this.#played === block.length) {
        this.#blocks.shift();
        this.#played = 0;
      }
    }
    this.#queued -= frames;
  }

  /** Slides from the last frame to silence, as a jump would click. @param {Float32Array[]} planes */
  #fadeOut(planes) {
    planes.forEach((plane, channel) => {
      for (let frame = 0; frame < plane.length; frame++) {
        plane[frame] = this.#lastFrame[channel] * (1 - (frame + 1) / plane.length);
      }
    });
    this.#lastFrame.fill(0);
  }

  /** A gap that no lead would have bridged, such as a level's loading, changes nothing.
   * @param {number} gap */
  #lengthenLead(gap) {
    const away = this.#lead + gap;
    if (away <= this.#mostLead) this.#lead = Math.min(HEADROOM * away, this.#mostLead);
    this.#calm = 0;
    this.#leastQueued = Infinity;
  }

  /** @param {number} frames */
  #shortenLead(frames) {
    this.#leastQueued = Math.min(this.#leastQueued, this.#queued);
    this.#calm += frames;
    if (this.#calm < CALM) return;
    const unused = Math.max(this.#leastQueued - RESERVE, 0);
    this.#lead = Math.max(this.#lead - unused / 2, this.#leastLead);
    this.#calm = 0;
    this.#leastQueued = Infinity;
  }

  /** @param {number} frames What one call of `process` takes. */
  #request(frames) {
    const ahead = this.#queued + this.#awaited;
    const wanted = Math.ceil((Math.max(this.#lead, frames) - ahead) / BLOCK) * BLOCK;
    if (wanted <= 0) return;
    this.port.postMessage([wanted, this.#dropOuts, ahead]);
    this.#awaited += wanted;
    this.#dropOuts = 0;
  }
}

try {
  registerProcessor("aloud-output", OutputProcessor);
} catch {
  // Another device on this context has done so.
}

export {};
