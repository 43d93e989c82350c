// Protobuf's wire format, for turns and replies. The library would take far longer over each than a simple bot
// takes to think, and would make every chip count a BigInt.

const VARINT = 0;
const FIXED64 = 1;
const BYTES = 2;
const FIXED32 = 5;

/** Returns the number of each field in a generated message's schema, by the field's name. */
export function fieldNumbers<Name extends string>(schema: {
  field: Record<Name, { number: number }>;
}): Record<Name, number> {
  const fields = Object.entries<{ number: number }>(schema.field);
  return Object.fromEntries(fields.map(([name, { number }]) => [name, number])) as Record<Name, number>;
}

/** Walks the fields of a message in place. Fields that nobody asks for, or knows, are skipped. */
export class Fields {
  /** The number of the field that `next` has reached. */
  field = 0;
  /** Its value, if it is a whole number. Exact up to 2^53. */
  value = 0;
  /** Where its content starts, if it is anything else. It ends at `at`. */
  from = 0;

  constructor(
    readonly bytes: Uint8Array,
    public at = 0,
    readonly end = bytes.length,
  ) {}

  next(): boolean {
    if (this.at >= this.end) return false;
    const key = this.#varint();
    const encoding = key & 7;
    this.field = key >>> 3;
    if (encoding === VARINT) {
      this.from = this.at;
      this.value = this.#varint();
    } else {
      const length = encoding === BYTES ? this.#varint() : fixedLength(encoding);
      this.from = this.at;
      this.at += length;
    }
    if (!(this.at <= this.end)) throw unreadable();
    return true;
  }

  /** Advances to the next field with this number, and returns whether there is one. */
  seek(field: number): boolean {
    while (this.next()) if (this.field === field) return true;
    return false;
  }

  message(): Fields {
    return new Fields(this.bytes, this.from, this.at);
  }

  content(): Uint8Array {
    return this.bytes.subarray(this.from, this.at);
  }

  /** Reads each of the remaining messages with this field number. */
  map<T>(field: number, read: (message: Fields) => T): T[] {
    const all = [];
    while (this.seek(field)) all.push(read(this.message()));
    return all;
  }

  /** Returns the values of a repeated whole number, packed or not. */
  numbers(field: number): number[] {
    const all = [];
    while (this.seek(field)) {
      for (const run = this.message(); run.at < run.end;) all.push(run.#varint());
    }
    return all;
  }

  /** Returns the value as a `sint64`. */
  signed(): number {
    return this.bytes[this.from] & 1 ? -Math.ceil(this.value / 2) : this.value / 2;
  }

  /** Returns the low (0) or the high (1) half of a `fixed64`. */
  half(which: 0 | 1): number {
    const { bytes } = this;
    const at = this.from + 4 * which;
    return bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
  }

  #varint(): number {
    // Most take one byte, and this much is small enough to be inlined everywhere.
    const byte = this.bytes[this.at++];
    return byte < 0x80 ? byte : this.#longVarint(byte);
  }

  #longVarint(byte: number): number {
    let value = byte & 0x7f;
    for (let scale = 0x80; byte >= 0x80; scale *= 0x80) {
      byte = this.bytes[this.at++];
      value += (byte & 0x7f) * scale;
    }
    return value;
  }
}

function fixedLength(encoding: number): number {
  if (encoding !== FIXED64 && encoding !== FIXED32) throw unreadable();
  return encoding === FIXED64 ? 8 : 4;
}

function unreadable(): Error {
  return new Error("the referee sent a message that cannot be read");
}

/** The key of a field that holds a whole number. */
export const numberKey = (field: number): number => (field << 3) | VARINT;
/** The key of a field that holds a double. */
export const doubleKey = (field: number): number => (field << 3) | FIXED64;
/** The key of a field that holds text or a message. */
export const bytesKey = (field: number): number => (field << 3) | BYTES;

/** Writes a whole number that is not negative, and returns where it ends. */
export function writeVarint(bytes: Uint8Array, at: number, value: number): number {
  for (; value > 0x7fffffff; value = Math.floor(value / 0x80)) bytes[at++] = (value % 0x80) | 0x80;
  for (; value > 0x7f; value >>>= 7) bytes[at++] = value | 0x80;
  bytes[at] = value;
  return at + 1;
}

export function varintLength(value: number): number {
  let length = 1;
  for (let limit = 0x80; value >= limit; limit *= 0x80) length++;
  return length;
}
