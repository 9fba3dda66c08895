// The map: things to drag, over a picture of what the listener hears.

import { blank, clamp, find, onArrows, onDrag } from "./dom.js";
import { REACH } from "./table.js";

/** The metres across the map's shorter side. */
const SPAN = 21;
/** In pixels: how near the edge a thing can go, and how far ahead the heading's handle is. */
const MARGIN = 28;
const HANDLE = 54;
/** A press that moves fewer pixels than this is a click. */
const SLOP = 5;

const map = find("#map", HTMLElement);
const pixelsPerMetre = () => Math.min(map.clientWidth, map.clientHeight) / SPAN;

/** Something that is dragged or stepped about the map. Its place is in metres from the middle. */
class Marker {
  x;
  y;
  wasDragged = false;
  #onMove;

  /** @param {HTMLElement} element @param {(x: number, y: number) => void} onMove */
  constructor(element, onMove) {
    this.element = element;
    this.x = Number(element.dataset.x);
    this.y = Number(element.dataset.y);
    this.#onMove = onMove;
    onArrows(element, (right, down) => this.moveTo(this.x + right / 2, this.y + down / 2));
    onDrag(element, (press) => {
      const { x, y } = this;
      this.wasDragged = false;
      return (move) => {
        const [right, down] = [move.clientX - press.clientX, move.clientY - press.clientY];
        this.wasDragged ||= Math.hypot(right, down) > SLOP;
        if (this.wasDragged) this.moveTo(x + right / pixelsPerMetre(), y + down / pixelsPerMetre());
      };
    });
  }

  /** Its place in pixels from the top left. @returns {[number, number]} */
  get point() {
    const scale = pixelsPerMetre();
    return [map.clientWidth / 2 + this.x * scale, map.clientHeight / 2 + this.y * scale];
  }

  /** @param {number} x @param {number} y */
  moveTo(x, y) {
    const most = (/** @type {number} */ pixels) => (pixels / 2 - MARGIN) / pixelsPerMetre();
    this.x = clamp(x, -most(map.clientWidth), most(map.clientWidth));
    this.y = clamp(y, -most(map.clientHeight), most(map.clientHeight));
    put(this.element, ...this.point);
    this.#onMove(this.x, this.y);
  }
}

/** @param {HTMLElement} element @param {number} left @param {number} top */
function put(element, left, top) {
  Object.assign(element.style, { left: `${left}px`, top: `${top}px` });
}

export class SoundMap {
  #demo;
  #sounds;
  #listener;
  #handle = find("#heading", HTMLElement);
  #canvas = find("#map canvas", HTMLCanvasElement);
  /** Degrees clockwise from the top. */
  #heading = 0;
  /** All that decides what the canvas shows. */
  #picture = "";

  /** @param {import("./pkg/web_demo.js").Demo} demo */
  constructor(demo) {
    this.#demo = demo;
    this.#sounds = [...map.querySelectorAll("button")]
      .filter((button) => button.dataset.sound)
      .map((button) => this.#addSound(button));
    this.#listener = new Marker(find("#listener", HTMLElement), () => this.#face(this.#heading));
    onArrows(this.#handle, (right, down) => this.#face(this.#heading + 15 * (right - down)));
    onDrag(this.#handle, () => (move) => {
      const [{ left, top }, [x, y]] = [map.getBoundingClientRect(), this.#listener.point];
      this.#face((Math.atan2(move.clientX - left - x, top + y - move.clientY) * 180) / Math.PI);
    });
    const markers = [this.#listener, ...this.#sounds.map((sound) => sound.marker)];
    const layOut = () => markers.forEach((marker) => marker.moveTo(marker.x, marker.y));
    new ResizeObserver(layOut).observe(map);
    layOut();
  }

  /** @param {HTMLButtonElement} button */
  #addSound(button) {
    const number = this.#demo.add_sound(button.dataset.sound ?? "", REACH);
    const marker = new Marker(button, (x, y) => this.#demo.place_sound(number, x, y));
    button.addEventListener("click", (click) => {
      const isFromKeyboard = click.detail === 0;
      if (marker.wasDragged && !isFromKeyboard) return;
      button.ariaPressed = `${button.ariaPressed === "false"}`;
      this.#demo.set_audible(number, button.ariaPressed === "true");
    });
    return { number, marker, hue: getComputedStyle(button).getPropertyValue("--hue"), glow: 0 };
  }

  /** @param {number} degrees */
  #face(degrees) {
    this.#heading = (Math.round(degrees) + 360) % 360;
    const [[x, y], angle] = [this.#listener.point, (degrees * Math.PI) / 180];
    put(this.#handle, x + HANDLE * Math.sin(angle), y - HANDLE * Math.cos(angle));
    this.#handle.ariaValueNow = `${this.#heading}`;
    this.#listener.element.style.rotate = `${this.#heading}deg`;
    this.#demo.place_listener(this.#listener.x, this.#listener.y, this.#heading);
  }

  /**
   * The mixer shares this thread, so the canvas is painted only when something has changed.
   * @param {number[]} gains The attenuation table.
   */
  draw(gains) {
    const points = this.#sounds.map(({ marker }) => marker.point);
    const picture = `${[this.#listener.point, this.#heading, points, gains, devicePixelRatio]}`;
    if (picture !== this.#picture) {
      this.#picture = picture;
      const { pen, width, height } = blank(this.#canvas);
      this.#drawTable(pen, gains, width, height);
      this.#drawHeading(pen);
      this.#drawPaths(pen);
    }
    for (const sound of this.#sounds) {
      const level = Math.min(1, 4 * Math.sqrt(this.#demo.sound_level(sound.number)));
      sound.glow += (level - sound.glow) * (level > sound.glow ? 0.8 : 0.25);
      sound.marker.element.style.setProperty("--glow", sound.glow.toFixed(2));
    }
  }

  /** @param {CanvasRenderingContext2D} pen */
  #drawPaths(pen) {
    pen.save();
    pen.lineWidth = 2;
    pen.lineCap = "round";
    pen.setLineDash([0, 7]);
    for (const { marker, hue } of this.#sounds) {
      pen.strokeStyle = `${hue}a0`;
      pen.stroke(new Path2D(`M${marker.point} L${this.#listener.point}`));
    }
    pen.restore();
  }

  /**
   * The ground is as bright as a sound there would be loud.
   * @param {CanvasRenderingContext2D} pen
   * @param {number[]} gains
   * @param {number} width
   * @param {number} height
   */
  #drawTable(pen, gains, width, height) {
    const [[x, y], scale] = [this.#listener.point, pixelsPerMetre()];
    const field = pen.createRadialGradient(x, y, 0, x, y, REACH * scale);
    gains.forEach((gain, bar) => {
      field.addColorStop(bar / (gains.length - 1), `rgb(32 178 180 / ${0.42 * gain ** 1.4})`);
    });
    pen.fillStyle = field;
    pen.fillRect(0, 0, width, height);
    pen.lineWidth = 1;
    pen.strokeStyle = "#a5f3eb26";
    pen.fillStyle = "#a5f3eb99";
    pen.font = "11px Inter, system-ui, sans-serif";
    pen.textAlign = "right";
    for (let metres = 4; metres <= REACH; metres += 4) {
      pen.stroke(circle(x, y, metres * scale));
      pen.fillText(`${metres} m`, x + metres * scale - 5, y + 4);
    }
  }

  /** @param {CanvasRenderingContext2D} pen */
  #drawHeading(pen) {
    const [[x, y], ahead] = [this.#listener.point, ((this.#heading - 90) * Math.PI) / 180];
    const radius = 5.5 * pixelsPerMetre();
    const beam = pen.createRadialGradient(x, y, 0, x, y, radius);
    beam.addColorStop(0, "#ffffff48");
    beam.addColorStop(1, "#ffffff00");
    pen.fillStyle = beam;
    pen.beginPath();
    pen.moveTo(x, y);
    pen.arc(x, y, radius, ahead - 0.5, ahead + 0.5);
    pen.fill();
  }
}

/** @param {number} x @param {number} y @param {number} radius */
function circle(x, y, radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}
