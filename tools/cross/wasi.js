// usage: node wasi.js PROGRAM [ARGUMENT...]
// Runs a WASI program, which may use only its arguments, the clock and the standard streams.
const { WASI } = require("node:wasi");
const { readFileSync } = require("node:fs");

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, returnOnExit: true });
const code = new WebAssembly.Module(readFileSync(args[0]));
const imports = { wasi_snapshot_preview1: wasi.wasiImport };
process.exitCode = wasi.start(new WebAssembly.Instance(code, imports));
