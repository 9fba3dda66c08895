// The attenuation table, as bars to draw over.

import { clamp, find, onArrows, onDrag } from "./dom.js";

/** The distance of the last bar, in metres. */
export const REACH = 16;
const BARS = 33;
/** aloud does not interpolate a table, so it gets this many entries from one bar to the next. */
const ENTRIES_PER_BAR = 16;

/** @type {Record<string, (share: number) => number>} */
const SHAPES = {
  natural: (share) => Math.min(1, 1.25 / (1 + 3 * share)) * (1 - share ** 3),
  linear: (share) => 1 - share,
  cliff: (share) => (share < 0.4 ? 0.9 : 0),
  rings: (share) => Math.cos(3.5 * Math.PI * share) ** 2 * (1 - 0.5 * share),
};

export class Table {
  /** @type {number[]} */
  gains = [];
  #element = find("#table", HTMLElement);
  #bars = Array.from({ length: BARS }, () => document.createElement("i"));
  #chosen = 8;
  #onChange;

  /** @param {(entries: Float32Array) => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#element.append(...this.#bars);
    onDrag(this.#element, (press) => {
      let last = this.#pointedAt(press);
      this.#line(last, last);
      return (move) => this.#line(last, (last = this.#pointedAt(move)));
    });
    onArrows(this.#element, (right, down) => {
      const bar = clamp(this.#chosen + right, 0, BARS - 1);
      const point = { bar, gain: clamp(this.gains[bar] - down / 10, 0, 1) };
      this.#line(point, point);
    });
    for (const name of Object.keys(SHAPES)) {
      find(`[data-shape=${name}]`, HTMLElement).addEventListener("click", () => this.#shape(name));
    }
    this.#shape("natural");
  }

  /** @param {PointerEvent} event */
  #pointedAt({ clientX, clientY }) {
    const { left, bottom, width, height } = this.#element.getBoundingClientRect();
    const bar = clamp(Math.floor(((clientX - left) / width) * BARS), 0, BARS - 1);
    return { bar, gain: clamp((bottom - clientY) / height, 0, 1) };
  }

  /** @param {{bar: number, gain: number}} from @param {{bar: number, gain: number}} to */
  #line(from, to) {
    for (let bar = from.bar; bar !== to.bar; bar += Math.sign(to.bar - from.bar)) {
      this.gains[bar] =
        from.gain + ((to.gain - from.gain) * (bar - from.bar)) / (to.bar - from.bar);
    }
    this.gains[to.bar] = to.gain;
    this.#chosen = to.bar;
    find("#table-value", HTMLOutputElement).value = this.#update();
  }

  /** @param {string} name */
  #shape(name) {
    this.gains = this.#bars.map((_, bar) => SHAPES[name](bar / (BARS - 1)));
    find("#table-value", HTMLOutputElement).value = "Draw on it";
    this.#update();
  }

  /** Shows the gains and passes them on. Returns the chosen one in words. */
  #update() {
    this.#bars.forEach((bar, index) => {
      bar.style.setProperty("--gain", `${100 * this.gains[index]}%`);
      bar.classList.toggle("chosen", index === this.#chosen);
    });
    const entries = Float32Array.from({ length: (BARS - 1) * ENTRIES_PER_BAR + 1 }, (_, entry) => {
      const place = entry / ENTRIES_PER_BAR;
      const [near, far] = [this.gains[Math.floor(place)], this.gains[Math.ceil(place)]];
      return near + (far - near) * (place % 1);
    });
    this.#onChange(entries);
    const percent = Math.round(100 * this.gains[this.#chosen]);
    this.#element.ariaValueNow = `${percent}`;
    return (this.#element.ariaValueText = `${percent}% at ${(this.#chosen * REACH) / (BARS - 1)} m`);
  }
}
