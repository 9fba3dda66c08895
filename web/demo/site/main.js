// Joins the page's controls to the Rust in ../src.

import { find } from "./dom.js";
import { SoundMap } from "./map.js";
import { Meter } from "./meter.js";
import init, { Demo } from "./pkg/web_demo.js";
import { Table } from "./table.js";

/** The least time between two pictures. */
const FRAME_MILLISECONDS = 25;

const notice = find("#notice", HTMLElement);
addEventListener("error", ({ message }) => {
  notice.className = "error";
  notice.textContent = message.replace(/^Uncaught \w*Error: /, "");
});

await init();
const demo = new Demo();
const table = new Table((entries) => demo.set_table(entries));
const [map, meter] = [new SoundMap(demo), new Meter(demo)];

const controls = find("#controls", HTMLFormElement);
const applyControls = () => {
  demo.set_room(find("[name=room]:checked", HTMLInputElement).value);
  demo.set_hrtf(find("#hrtf", HTMLInputElement).checked);
};
controls.addEventListener("change", applyControls);
controls.inert = false;
applyControls();

const save = find("#save", HTMLButtonElement);
save.addEventListener("click", () => {
  const href = URL.createObjectURL(new Blob([demo.recording().slice()]));
  Object.assign(document.createElement("a"), { href, download: "demo.aloud" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});

notice.textContent = "Click, touch or press a key to start the sound";
setInterval(() => {
  if (demo.seconds() === 0) return;
  if (save.disabled) notice.textContent = "";
  save.disabled = false;
  find("#status", HTMLElement).textContent = demo.status();
}, 250);

let before = 0;
requestAnimationFrame(function draw(now) {
  requestAnimationFrame(draw);
  if (now - before < FRAME_MILLISECONDS) return;
  map.draw(table.gains);
  meter.draw((now - before) / 1000);
  before = now;
});
