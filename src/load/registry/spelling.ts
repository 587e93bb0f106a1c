// Turns a use's spelling into a use.

import { derived, known } from "../../base/collections.js";
import { listed, nearest, suggestion } from "../../base/phrases.js";
import type { Contract } from "../../contract/contract.js";
import { shortName, withSuffix } from "../../contract/spelling.js";
import { type Field, fieldOf, lastName, type Types } from "../../contract/types.js";
import { EVERY_KIND } from "../../contract/use-kinds/index.js";
import { NameError, NoSuchName } from "../../contract/use-kinds/kind.js";
import type { Use } from "../../contract/uses.js";
import { isExternal, isLeaf } from "../../contract/well-known.js";

export interface Scope {
  /** The types that a use may name. */
  types: Types;
  /** Every type that was read, to explain a name that no root reaches. */
  declared: Types;
  /** Where the roots of `types` are written, in a registry that has both directions. */
  section?: "protocol" | "reverse";
}

export function resolveUse(scope: Scope, spelling: string): Use {
  const [, call, inner, plain, rest = ""] =
    /^(?:(\w+)\s*\(\s*(\.?\w+(?:\.\w+)*)\s*\)|(\.?\w+(?:\.\w+)*))\s*(.*)$/s.exec(spelling.trim()) ??
    [];
  const name = inner ?? plain;
  const [kind, definition] =
    EVERY_KIND.find(([, each]) => each.call === call && each.syntax.test(rest)) ?? [];
  if (name === undefined || !definition) {
    const hint = /[‘’“”]/.test(spelling)
      ? "It has curly quotes; use straight ones."
      : `Write ${EVERY_KIND.map(([, { form }]) => form).join(", ")}, Service.Method, Service or Type.`;
    throw new NameError(`"${spelling}" is not a use. ${hint}`);
  }
  const use = resolveName(scope, name);
  if (kind === "field") return use;
  if (use.kind !== "field")
    throw new NameError(`${name} is not a field, so it has no values or keys.`);
  const subject = { ...scope, field: fieldOf(scope.types, use) };
  const groups = definition.syntax.exec(rest)?.slice(1) ?? [];
  return { ...use, kind, ...definition.read(groups, subject, name) } as Use;
}

/** The one message or service that has this suffix. */
export function resolveType({ types, declared, section }: Scope, name: string): string {
  const [found, ...others] = withSuffix(types, name);
  if (found !== undefined && others.length === 0) return found;
  if (found !== undefined) {
    throw new NameError(`${name} is ambiguous. Write ${listed([found, ...others].sort(), "or")}.`);
  }
  const unreached = withSuffix(declared, name)[0];
  if (unreached !== undefined) {
    throw new NameError(
      section
        ? `No root under ${section} reaches ${unreached}. If it travels the other way, move this entry. Or else add it to sends, calls or receives under ${section}.`
        : `No root reaches ${unreached}. Add it, or a message that holds it, to sends, calls or receives under protocol, or delete this entry.`,
    );
  }
  if ([...declared.enums.keys()].some((each) => `.${each}`.endsWith(`.${name}`))) {
    throw new NameError(
      `${name} is an enum. Name the field that carries it, as Type.field = VALUE.`,
    );
  }
  const all = [...types.messages.keys(), ...types.services.keys()];
  const near = nearest(lastName(name), all.map(lastName));
  const meant = all.find((each) => lastName(each) === near);
  const hint = meant
    ? ` Did you mean ${name.includes(".") ? meant : shortName(types, meant)}?`
    : suggestion(name, all);
  throw new NoSuchName(`There is no message or service "${name}".${hint}`);
}

function resolveName(scope: Scope, name: string): Use {
  const { types } = scope;
  const member = lastName(name);
  const prefix = name.slice(0, -member.length - 1);
  const owners = prefix ? withSuffix(types, prefix) : [];
  const isMember = owners.some((owner) => memberOf(types, owner, member));
  const isType =
    withSuffix(types, name).length > 0 ||
    (owners.length === 0 && withSuffix(scope.declared, name).length > 0);
  if (!isMember && (isType || !prefix)) {
    const type = resolveType(scope, name);
    return types.services.has(type) ? { kind: "service", service: type } : { kind: "root", type };
  }
  const owner = resolveType(scope, prefix);
  const use = memberOf(types, owner, member);
  if (use) return use;
  if (isLeaf(types, owner))
    throw new NameError(
      `${owner} is ${isExternal(types, owner) ? "an external" : "a well-known"} type, and so a leaf. Name the field that holds it.`,
    );
  const methods = types.services.get(owner)?.methods;
  if (methods)
    throw new NoSuchName(
      `${prefix} has no method "${member}".${suggestion(member, methods.keys())}`,
    );
  const fields = [...known(types.messages, owner).fields.values()];
  const arms = fields.filter((field) => field.oneof === member).map((field) => field.name);
  if (arms.length > 0)
    throw new NameError(`${name} is a oneof. Name an arm: ${listed(arms, "or")}.`);
  throw new NoSuchName(
    `${prefix} has no field "${member}".${suggestion(
      member,
      fields.map((field) => field.name),
    )}`,
  );
}

const fieldsByName = derived(
  (fields: Map<number, Field>) => new Map([...fields.values()].map((field) => [field.name, field])),
);

export function memberOf(types: Types, owner: string, member: string): Use | undefined {
  if (types.services.get(owner)?.methods.has(member))
    return { kind: "method", service: owner, method: member };
  const fields = types.messages.get(owner)?.fields;
  const field = fields && fieldsByName(fields).get(member);
  return field && { kind: "field", type: owner, field: field.number };
}

export interface ContractScope extends Scope {
  types: Contract;
}
