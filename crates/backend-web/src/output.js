// The page's side of an output: it starts the worklet, and passes its requests on to Rust.

/** Browsers differ in which of these count as a gesture. A tab that comes back may need it too. */
const RESUME_ON = ["pointerdown", "pointerup", "touchend", "click", "keydown", "visibilitychange"];

/** How often the device does its control work while no sound is asked for. */
const IDLE_MILLISECONDS = 100;

/**
 * What `processor.js` asks with: the frames it wants, its drop-outs since it last asked, and the
 * frames that it will play before these.
 * @typedef {[frames: number, dropOuts: number, ahead: number]} BlockRequest
 */

export class WorkletOutput {
  #channels;
  #context;
  #destination;
  #ownsContext;
  #closed = new AbortController();
  /** @type {AudioWorkletNode | undefined} */
  #node;

  /**
   * @param {number} channels
   * @param {AudioNode | undefined} destination Without one, it makes a context of its own.
   */
  constructor(channels, destination) {
    if (!globalThis.AudioContext) {
      throw new Error("it is only available on a page's main thread");
    }
    if (!globalThis.AudioWorkletNode) {
      throw new Error("the page must come from https or localhost to have an AudioWorklet");
    }
    this.#ownsContext = destination === undefined;
    const context = this.#ownsContext ? new AudioContext() : destination?.context;
    if (!(context instanceof AudioContext)) {
      throw new Error("the destination must be an AudioNode of an AudioContext");
    }
    if (context.state === "closed") throw new Error("the AudioContext is closed");
    if (this.#ownsContext && channels > 2 && channels <= context.destination.maxChannelCount) {
      context.destination.channelCount = channels;
    }
    this.#channels = channels;
    this.#context = context;
    this.#destination = destination ?? context.destination;
  }

  get rate() {
    return this.#context.sampleRate;
  }

  /**
   * @param {string} processorUrl
   * @param {number} leastFrames The least that is mixed ahead.
   * @param {number} mostFrames
   * @param {(frames: number, dropOuts: number, latency: number) => void} onRequest It answers
   *   through `send`, unless it is asked for no frames.
   * @param {(cause: string) => void} onLoss
   */
  start(processorUrl, leastFrames, mostFrames, onRequest, onLoss) {
    const context = this.#context;
    const { signal } = this.#closed;
    let isPlaying = false;
    /** @param {number} frames @param {number} dropOuts @param {number} ahead */
    const request = (frames, dropOuts, ahead) => {
      const browsers = context.baseLatency + (context.outputLatency ?? 0);
      if (!signal.aborted) onRequest(frames, dropOuts, ahead / context.sampleRate + browsers);
    };
    /** @param {string} cause */
    const lose = (cause) => {
      isPlaying = false;
      if (!signal.aborted) onLoss(cause);
      request(0, 0, 0);
    };

    const idle = setInterval(() => {
      if (!isPlaying || context.state !== "running") request(0, 0, leastFrames);
    }, IDLE_MILLISECONDS);
    signal.addEventListener("abort", () => clearInterval(idle));
    const onStateChange = () => context.state === "closed" && lose("the AudioContext was closed");
    context.addEventListener("statechange", onStateChange, { signal });
    // A refusal leaves it suspended, for the next gesture to try again.
    const resume = () => context.state !== "running" && context.resume().catch(() => {});
    for (const type of this.#ownsContext ? RESUME_ON : []) {
      addEventListener(type, resume, { capture: true, passive: true, signal });
    }

    const connect = () => {
      if (signal.aborted) return;
      const node = new AudioWorkletNode(context, "aloud-output", {
        numberOfInputs: 0,
        outputChannelCount: [this.#channels],
        processorOptions: { channels: this.#channels, leastFrames, mostFrames },
      });
      // Messages, unlike timers and animation frames, are not slowed down in a hidden tab.
      node.port.onmessage = (/** @type {MessageEvent<BlockRequest>} */ { data }) =>
        request(...data);
      node.onprocessorerror = () => lose("the AudioWorklet failed");
      node.connect(this.#destination);
      this.#node = node;
      isPlaying = true;
    };
    context.audioWorklet
      .addModule(processorUrl)
      .then(connect)
      .catch((error) => lose(`the AudioWorklet did not load: ${error.message}`));
  }

  /** @param {Float32Array} samples A view of wasm's memory, with interleaved frames. */
  send(samples) {
    const copy = samples.slice();
    this.#node?.port.postMessage(copy, [copy.buffer]);
  }

  close() {
    this.#closed.abort();
    this.#node?.port.postMessage(null);
    this.#node?.disconnect();
    this.#node = undefined;
    if (this.#ownsContext && this.#context.state !== "closed") this.#context.close();
  }
}
