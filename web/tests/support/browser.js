// Opens pages of web/ in headless Chromium, for the tests and the benchmarks.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

import { serve } from "../../serve.js";

/** Nothing here is timed, so this only has to outlast a slow machine. */
const TIMEOUT = 180_000;

/** @param {string[]} args More of Chromium's switches. */
export async function launch(args = []) {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--autoplay-policy=document-user-activation-required", ...args],
    // Hidden tabs must be treated as they are for users.
    ignoreDefaultArgs: [
      "--disable-background-timer-throttling",
      "--disable-backgrounding-occluded-windows",
      "--disable-renderer-backgrounding",
    ],
    timeout: TIMEOUT,
  });
  const { server, url } = await serve(fileURLToPath(new URL("../..", import.meta.url)));

  /**
   * A page that is not loaded yet, with the errors that it has shown.
   * @param {import("playwright-core").BrowserContextOptions} options
   */
  async function newPage(options = {}) {
    const page = await browser.newPage({ baseURL: url, ...options });
    page.setDefaultTimeout(TIMEOUT);
    /** @type {string[]} */
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    return { page, errors };
  }

  async function close() {
    await browser.close();
    server.close();
  }
  return { browser, url, newPage, close };
}
