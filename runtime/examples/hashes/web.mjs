// Runs the module that `web.rs` builds, and prints its report. A page would fetch the bytes, and do the same.

import { readFile } from "node:fs/promises";

const { instance } = await WebAssembly.instantiate(await readFile(process.argv[2]));
const { memory, report_start, report_length } = instance.exports;

// Playing grows the memory, so its buffer is only asked for afterwards.
const start = report_start();
const report = new Uint8Array(memory.buffer, start, report_length());
process.stdout.write(new TextDecoder().decode(report));
