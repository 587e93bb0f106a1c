// The TypeScript gate and the reference on the conformance vectors. rust.test.ts has the Rust gate.
import protobuf from "protobufjs";
import { describe, expect, test } from "vitest";
import { gateData } from "../../src/gate/data.js";
import { brokenIn, contractsIn } from "../../src/model/contract.js";
import { rootName, rootsOf } from "../../src/model/reach.js";
import { ANY, childOf, FIELD_MASK, integerRange, wireOf } from "../../src/model/types.js";
import { announcedIn, evaluate } from "../../src/semantics/evaluate.js";
import { loadFiles } from "../support/projects.js";
import { VECTORS } from "./conformance-vectors.js";
import { typescriptGate } from "./typescript-gate.js";

const scalar = (label, type) => ({ kind: "scalar", label, type });
const WELL_KNOWN = {
  [ANY]: [scalar("explicit", "string"), scalar("explicit", "bytes")],
  [FIELD_MASK]: [scalar("repeated", "string")],
};
const numbered = (fields) => new Map(fields.map((field, at) => [at + 1, field]));

/** Well-formed bytes as `evaluate` takes them. */
function decode(contract, type, bytes) {
  const fieldsOf = (name) =>
    WELL_KNOWN[name] ? numbered(WELL_KNOWN[name]) : contract.messages.get(name).fields;
  const from = (content) => protobuf.Reader.create(content);
  const readValue = (field, reader) => {
    if (field.label === "map") {
      const parts = [scalar("explicit", field.key), { ...field, label: "explicit" }];
      const entry = readFields(numbered(parts), from(reader.bytes()));
      const zero = (part) => readValue(part, from(Buffer.alloc(8)));
      return parts.map((part, at) => entry[at + 1] ?? zero(part));
    }
    if (field.kind === "enum") return reader.int32();
    if (integerRange(field)) return BigInt(String(reader[field.type]()));
    if (!childOf(field)) return reader[field.type]();
    const inner = readFields(fieldsOf(childOf(field)), field.group ? reader : from(reader.bytes()));
    const held = field.holds?.find((name) => inner[1]?.split("/").at(-1) === name);
    return held && inner[2] ? { ...inner, 2: decode(contract, held, inner[2]) } : inner;
  };
  const readFields = (fields, reader) => {
    const message = {};
    while (reader.pos < reader.len) {
      const tag = reader.uint32();
      const [number, wire] = [tag >>> 3, tag & 7];
      const field = fields.get(number);
      if (wire === 4) break;
      if (!field) message[number] = reader.skipType(wire, 0, number);
      else if (field.label === "map")
        message[number] = new Map([...(message[number] ?? []), readValue(field, reader)]);
      else if (field.label !== "repeated") message[number] = readValue(field, reader);
      else {
        const items = message[number] ?? [];
        const run = wire === wireOf(field) ? undefined : from(reader.bytes());
        if (!run) items.push(readValue(field, reader));
        while (run && run.pos < run.len) items.push(readValue(field, run));
        message[number] = items;
      }
    }
    return message;
  };
  return readFields(fieldsOf(type), from(bytes));
}

describe.each(VECTORS)("$name", ({ proto, registry, data, cases }) => {
  const { contract } = loadFiles({
    "capabilities.yaml": JSON.stringify(registry),
    "t.proto": proto.join("\n"),
  });

  test("its data is what capword writes for its registry", () => {
    expect(gateData(contract)).toBe(data);
  });

  test("the TypeScript gate", () => {
    const gate = typescriptGate(contract);
    for (const each of cases) expect.soft(gate(each), each.name).toEqual(each.expect);
  });

  test("the reference, where the bytes are well formed", () => {
    for (const { name, root: given, version, words, hex, ask, expect: wanted } of cases) {
      if (wanted?.error || wanted?.reason === "malformed") continue;
      const root = given.replace(/^\./, "");
      const isSent = words !== undefined || ask === "needs";
      const isIt = (each) => rootName(each) === root && each.sent === isSent;
      const direction = contractsIn(contract).find((each) => rootsOf(each).some(isIt)) ?? contract;
      const type = rootsOf(direction).find(isIt)?.type;
      const message = type ? decode(direction, type, Buffer.from(hex, "hex")) : {};
      if (!isSent) {
        expect(announcedIn(direction, root, message), name).toEqual(wanted.words);
        continue;
      }
      const { needs, uncovered } = evaluate(direction, root, message);
      const has = (word) => words?.includes(word) && !brokenIn(direction.words.get(word), version);
      expect([needs.filter((word) => !has(word)), uncovered], name).toEqual([
        wanted?.missing ?? wanted?.needs ?? [],
        wanted?.reason === "uncovered" ? wanted.uses : [],
      ]);
    }
  });
});
