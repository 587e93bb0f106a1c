import { WELL_KNOWN } from "../../model/well-known.js";
import { noDeclarations, type ProtoFile } from "./declarations.js";

/** A stand-in for a file that ships with protoc. Their types are leaves, so their names are enough. */
export function wellKnownFile(name: string): ProtoFile | undefined {
  const base = /^google\/protobuf\/(\w+)\.proto$/.exec(name)?.[1];
  if (base === undefined || !Object.hasOwn(WELL_KNOWN, base)) return undefined;
  const declared = noDeclarations("google.protobuf");
  for (const [, isEnum, type] of WELL_KNOWN[base]?.matchAll(/(\*?)([\w.]+)/g) ?? []) {
    const common = { name: `google.protobuf.${type}`, reserved: [], reservedNames: [] };
    if (isEnum) declared.enums.push({ ...common, values: [], allowsAliases: false });
    else declared.messages.push({ ...common, fields: [] });
  }
  return { ...declared, name, locate: () => ({ file: name, line: 1 }) };
}
