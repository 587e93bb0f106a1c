import { listed, suggestion } from "../../base/phrases.js";
import { bitsEnum, bitsIn, bitWidth, integerRange, knownBits, lastName } from "../types.js";
import { INTEGER, readInteger } from "./bound.js";
import { NameError, NoSuchName, type Subject, type UseKind } from "./kind.js";
import { misfit } from "./misfit.js";

function hex(bit: number): string {
  return `0x${(1n << BigInt(bit)).toString(16)}`;
}

function maskNamed(written: string, { types, field }: Subject, name: string): bigint {
  const flags = bitsEnum(types, field);
  if (!flags)
    throw new NameError(
      `To name a bit, say which enum has the bits, as protocol.bits: { ${name}: Enum }. Or write the bit as a number: ${name} & 0x4.`,
    );
  const { values } = flags;
  for (const [number, names] of values) if (names.includes(written)) return BigInt(number >>> 0);
  throw new NoSuchName(
    `${lastName(flags.name)} has no value "${written}".${suggestion(written, [...values.values()].flat())}`,
  );
}

/** The message sets this bit of an integer field. `bit` counts from 0. */
export const bit: UseKind<{ bit: number }> = {
  form: "Type.field & 0x4",
  syntax: /^&\s*(\w+)$/,
  read([written = ""], subject, name) {
    const { types, field } = subject;
    if (!integerRange(field)) throw misfit(name, "an integer field", field);
    const bits = bitsIn(
      INTEGER.test(written) ? readInteger(written) : maskNamed(written, subject, name),
    );
    const [only] = bits;
    if (only === undefined || bits.length > 1) {
      const each = listed(bits.map((each) => `${name} & ${hex(each)}`));
      throw new NameError(`${written} is not one bit.${each && ` Give each an entry: ${each}.`}`);
    }
    if (only >= bitWidth(field)) throw new NameError(`${name} has only ${bitWidth(field)} bits.`);
    if (field.bits !== undefined && !bitsIn(knownBits(types, field)).includes(only))
      throw new NameError(
        `No value of ${lastName(field.bits)} has the bit ${hex(only)}. Add one there.`,
      );
    return { bit: only };
  },
  spell({ bit }, { types, field }) {
    const names = bit < 32 ? bitsEnum(types, field)?.values.get(1 << bit) : undefined;
    return ` & ${names?.[0] ?? hex(bit)}`;
  },
  key: ({ bit }) => `:bit${bit}`,
  isPossible: ({ bit }, { types, field }) =>
    integerRange(field) !== undefined && ((knownBits(types, field) >> BigInt(bit)) & 1n) === 1n,
  matches: ({ bit }, { number = 0n }) => ((number >> BigInt(bit)) & 1n) === 1n,
  cuts: ({ bit }) => ({ bits: [1n << BigInt(bit)] }),
};
