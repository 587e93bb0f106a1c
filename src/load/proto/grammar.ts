import protobuf, { type IParserResult, type ReflectionObject } from "protobufjs";
import { ensure } from "../../support/collections.js";

export interface EnumValue {
  name: string;
  number: number;
}

/** What the parser saw, in order, whether or not it is consistent. */
export interface Syntax extends IParserResult {
  members: Map<object, ReflectionObject[]>;
  values: Map<object, EnumValue[]>;
}

/**
 * Runs the protobufjs parser and records what it would add to its tree. Its own `add` methods
 * take quadratic time in the size of a message, stop at the first duplicate without a line, and
 * drop the name `__proto__`. Parsing is synchronous, so no other code sees the stand-ins.
 */
export function parseSyntax(prepared: string): Syntax {
  const members: Syntax["members"] = new Map();
  const values: Syntax["values"] = new Map();
  function addMember(this: object, member: ReflectionObject): object {
    ensure(members, this, () => []).push(member);
    return this;
  }
  function addValue(this: object, name: string, number: number): object {
    ensure(values, this, () => []).push({ name, number });
    return this;
  }
  const { Namespace, Type, OneOf, Service, Enum } = protobuf;
  const originals = [Namespace, Type, OneOf, Service, Enum].map(({ prototype }) => {
    const original = { prototype, add: prototype.add };
    Object.assign(prototype, { add: prototype === Enum.prototype ? addValue : addMember });
    return original;
  });
  try {
    return { ...protobuf.parse(prepared, { keepCase: true }), members, values };
  } finally {
    for (const { prototype, add } of originals) Object.assign(prototype, { add });
  }
}
