// The output's waveform and peak level.

import { blank, clamp, find } from "./dom.js";

const FLOOR_DB = -60;
/** How fast the bar falls back. */
const DB_PER_SECOND = 30;

export class Meter {
  #demo;
  #bar = find("#meter", HTMLElement);
  #text = find("#peak", HTMLOutputElement);
  #canvas = find("#waveform", HTMLCanvasElement);
  #samples = new Float32Array(1024);
  #decibels = FLOOR_DB;

  /** @param {import("./pkg/web_demo.js").Demo} demo */
  constructor(demo) {
    this.#demo = demo;
  }

  /** @param {number} seconds The time since it was last drawn. */
  draw(seconds) {
    const peak = 20 * Math.log10(this.#demo.peak());
    this.#decibels = clamp(Math.max(peak, this.#decibels - DB_PER_SECOND * seconds), FLOOR_DB, 0);
    this.#bar.style.setProperty("--level", `${100 * (1 - this.#decibels / FLOOR_DB)}%`);
    this.#bar.ariaValueNow = `${Math.round(this.#decibels)}`;
    this.#text.value =
      this.#decibels > FLOOR_DB ? `${this.#bar.ariaValueNow.replace("-", "−")} dB` : "Silent";

    const { pen, width, height } = blank(this.#canvas);
    this.#demo.waveform(this.#samples);
    pen.beginPath();
    this.#samples.forEach((sample, index) => {
      const rise = Math.tanh(5 * sample) * (height / 2 - 1);
      pen.lineTo((index / this.#samples.length) * width, height / 2 - rise);
    });
    pen.strokeStyle = "#5eead4";
    pen.lineWidth = 1.5;
    pen.lineJoin = "round";
    pen.stroke();
  }
}
