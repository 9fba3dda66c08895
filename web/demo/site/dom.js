// What the page's controls share.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
export function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page lacks ${selector}`);
  return element;
}

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * Follows one pointer from each press on `element` until it is lifted.
 * @param {HTMLElement} element
 * @param {(press: PointerEvent) => (move: PointerEvent) => void} begin
 */
export function onDrag(element, begin) {
  /** @type {((move: PointerEvent) => void) | undefined} */
  let follow;
  element.addEventListener("pointerdown", (press) => {
    if (press.button !== 0) return;
    element.setPointerCapture(press.pointerId);
    follow = begin(press);
  });
  element.addEventListener("pointermove", (move) => {
    if (element.hasPointerCapture(move.pointerId)) follow?.(move);
  });
}

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {HTMLElement} element @param {(right: number, down: number) => void} step */
export function onArrows(element, step) {
  element.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow || event.altKey || event.metaKey) return;
    event.preventDefault();
    step(...arrow);
  });
}

/** Clears a canvas, and sets it up for drawing in CSS pixels. @param {HTMLCanvasElement} canvas */
export function blank(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [columns, rows] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== columns || canvas.height !== rows) {
    [canvas.width, canvas.height] = [columns, rows];
  }
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return { pen, width, height };
}
