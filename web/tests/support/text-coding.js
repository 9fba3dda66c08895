// A worklet lacks the two classes that wasm-bindgen's bindings use for strings.

class TextDecoder {
  /** @param {Uint8Array} bytes */
  decode(bytes = new Uint8Array()) {
    const escaped = Array.from(bytes, (byte) => `%${byte.toString(16).padStart(2, "0")}`);
    return decodeURIComponent(escaped.join(""));
  }
}

class TextEncoder {
  /** @param {string} text */
  encode(text) {
    const bytes = encodeURIComponent(text).match(/%..|./g) ?? [];
    return Uint8Array.from(bytes, (it) => (it[1] ? parseInt(it.slice(1), 16) : it.charCodeAt(0)));
  }
}

Object.assign(globalThis, { TextDecoder, TextEncoder });

export {};
