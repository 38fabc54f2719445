// A grammar's parse table is mostly zeros. Compression would hide the module from `--aot`, and make parsing four times
// slower. But WebAssembly's data can have gaps, and tree-sitter loads a grammar into cleared memory.

const HEADER_BYTES = 8;
const DATA_SECTION = 11;
const DATA_COUNT_SECTION = 12;
const [GLOBAL_GET, I32_CONST, I32_ADD, END] = [0x23, 0x41, 0x6a, 0x0b];
/** Each segment costs about ten bytes, and some time when it is loaded. */
const GAP = /\0{64,}/g;

/** LEB128, in a form that reads the same as signed and as unsigned. */
function encoded(value: number): number[] {
  return value < 0x40 ? [value] : [(value & 0x7f) | 0x80, ...encoded(value >> 7)];
}

function numberAt(bytes: Buffer, at: number): { value: number; end: number } {
  const byte = bytes.readUInt8(at);
  if (byte < 0x80) return { value: byte, end: at + 1 };
  const { value, end } = numberAt(bytes, at + 1);
  return { value: (value << 7) | (byte & 0x7f), end };
}

function sparseData(section: Buffer): Buffer {
  const [count, kind, opcode, base = 0, end] = section;
  if (count !== 1 || kind !== 0 || opcode !== GLOBAL_GET || end !== END) {
    throw new Error("The module's data is not one segment at a base address.");
  }
  const data = section.subarray(numberAt(section, 5).end);
  const gaps = [...data.toString("latin1").matchAll(GAP)].map((gap) => [gap.index, gap.index + gap[0].length]);
  const edges = [0, ...gaps.flat(), data.length];
  const segments: Buffer[] = [];
  for (let index = 0; index < edges.length; index += 2) {
    const [from = 0, to = 0] = edges.slice(index, index + 2);
    const head = [0, GLOBAL_GET, base, I32_CONST, ...encoded(from), I32_ADD, END, ...encoded(to - from)];
    segments.push(Buffer.concat([Buffer.from(head), data.subarray(from, to)]));
  }
  return Buffer.concat([Buffer.from(encoded(segments.length)), ...segments]);
}

/** The same grammar, without the long runs of zeros in its data. */
export function sparseWasm(module: Buffer): Buffer {
  const parts = [module.subarray(0, HEADER_BYTES)];
  for (let at = HEADER_BYTES; at < module.length; ) {
    const id = module.readUInt8(at);
    const size = numberAt(module, at + 1);
    at = size.end + size.value;
    // Only code that names a segment needs their count, and such a module is no longer valid without it.
    if (id === DATA_COUNT_SECTION) continue;
    const section = module.subarray(size.end, at);
    const body = id === DATA_SECTION ? sparseData(section) : section;
    parts.push(Buffer.from([id, ...encoded(body.length)]), body);
  }
  return Buffer.concat(parts);
}
