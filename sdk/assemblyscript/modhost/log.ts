// asconfig.json puts these in place of the standard library's imports from JavaScript.
import { Arena } from "./arena";
import { encode } from "./text";
import { fd_write, random_get } from "./wasi_snapshot_preview1";

const STDOUT: u32 = 1;
const STDERR: u32 = 2;

function writeLine(descriptor: u32, line: string): void {
  const size = encode(line);
  store<u8>(Arena.cursor + size, u8("\n".charCodeAt(0)));
  const vector = memory.data(12, 4);
  store<usize>(vector, Arena.cursor);
  store<usize>(vector, size + 1, 4);
  fd_write(descriptor, vector, 1, vector + 8);
}

/** Writes a line to the mod's log. */
export function log(line: string): void {
  writeLine(STDOUT, line);
}

/** Replaces abort, which is where throw and assert end. */
export function panic(message: string | null = null, file: string | null = null, line: u32 = 0, column: u32 = 0): void {
  const where = file ? `${file}:${line}:${column}` : "abort";
  writeLine(STDERR, `panic: ${where}: ${message ? message.replaceAll("\n", " ") : "assertion failed"}`);
  unreachable();
}

/** Replaces trace. */
export function traceLine(
  message: string,
  n: i32 = 0,
  a: f64 = 0,
  b: f64 = 0,
  c: f64 = 0,
  d: f64 = 0,
  e: f64 = 0,
): void {
  const numbers: f64[] = [a, b, c, d, e];
  log(n > 0 ? `${message} ${numbers.slice(0, n).join(", ")}` : message);
}

/** Replaces seed, which Math.random starts from. */
export function randomSeed(): f64 {
  const bits = memory.data(4, 4);
  random_get(bits, 4);
  return f64(load<u32>(bits)) + 1;
}

/** Replaces console. */
export class Console {
  static log(message: string = ""): void {
    log(message);
  }
  static debug(message: string = ""): void {
    log(message);
  }
  static info(message: string = ""): void {
    log(message);
  }
  static warn(message: string = ""): void {
    writeLine(STDERR, message);
  }
  static error(message: string = ""): void {
    writeLine(STDERR, message);
  }
}
