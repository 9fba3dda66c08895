// `node serve.js FOLDER [PORT]` serves a folder to this machine, with no cross-origin isolation.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { pathToFileURL } from "node:url";

/** @type {Record<string, string | undefined>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
};

/** @param {string} folder @param {number} port With 0, any that is free. */
export async function serve(folder, port = 0) {
  const server = createServer(async (request, response) => {
    try {
      // Parsing removes every "..", and nothing is decoded afterwards.
      const path = new URL(request.url ?? "", "http://localhost").pathname.replace(
        /\/$/,
        "/index.html",
      );
      const body = await readFile(join(folder, path));
      response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "text/plain" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { server, url: `http://127.0.0.1:${address.port}/` };
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const { url } = await serve(process.argv[2], Number(process.argv[3] ?? 0));
  console.log(`Open ${url} in a browser. Ctrl-C ends this.`);
}
