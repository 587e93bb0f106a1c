// Random `.proto` files with the features that readers get wrong. buf rejects some, which is fine.

const DEFAULTS = {
  int32: ["-5", "0x1F", "0XF", "017", "0"],
  uint64: ["18446744073709551615", "9007199254740993"],
  sint64: ["-9223372036854775808"],
  float: ["0.1", "1e10", "-inf", "nan", "3"],
  double: ["0.1", "-1.5e-300", ".5", "inf", "0.0"],
  bool: ["true", "false"],
  string: ['"é\\n\\x41\\101\\u00e9"', `'a' "b"`, '""', '"// not /* a comment"'],
  bytes: ['"\\0\\xff\\\\ é"', '"default = 1"'],
};

/** Few names, so that scopes shadow each other. */
const NAMES = ["A", "B", "C"];

export function randomFiles(d) {
  const packages = [d.pick(["p", "p.q", ""]), d.pick(["p.r", "p.q.r", "s"])];
  const known = [];
  const sends = [];
  const files = {};
  for (const [index, pack] of packages.entries()) {
    const syntax = d.pick(["proto2", "proto3", "2023", "2024"]);
    const isEdition = syntax.startsWith("20");
    const isImplicit = syntax === "proto3" || (isEdition && d.chance(40));
    const shape = (scope, depth) =>
      NAMES.filter(() => d.chance(depth === 0 ? 90 : 45)).map((name) => {
        const full = scope ? `${scope}.${name}` : name;
        known.push({ full });
        return { name, full, inner: depth < 2 ? shape(full, depth + 1) : [] };
      });
    const tops = shape(pack, 0);

    const field = (scope, number, isArm) => {
      const name = d.pick([`f_${number}`, `fooBar${number}`, `message${number}`]);
      const parts = d.pick(known).full.split(".");
      // A suffix resolves to the first match outwards, which may be another type.
      const isNear =
        parts.length === 1 || `${scope}.`.startsWith(`${parts.slice(0, -1).join(".")}.`);
      const reference = isNear ? parts.at(-1) : `.${parts.join(".")}`;
      const type = d.pick([reference, reference, "E", ...Object.keys(DEFAULTS)]);
      const isMessage = type === reference;
      const options = d.chance(15) ? [`json_name = "j${number}"`] : [];
      const end = () =>
        `${name} = ${number}${options.length > 0 ? ` [${options.join(",\n")}]` : ""};${d.pick(["", "// }", "/* { */"])}`;
      if (!isArm && d.chance(12))
        return `map<${d.pick(["string", "sint32", "bool"])}, ${type === "E" ? "int32" : type}> ${end()}`;
      if (!isArm && d.chance(15)) return `repeated ${type} ${end()}`;
      if (syntax === "proto2" && d.chance(10))
        return `${isArm ? "" : "optional "}group MyGroup${number} = ${number} {\noptional int32 x = 1; }`;
      if (isEdition && isMessage && d.chance(30))
        options.push("features.message_encoding = DELIMITED");
      const presence =
        isEdition && !isArm && d.chance(30) && d.pick(["EXPLICIT", "LEGACY_REQUIRED"]);
      if (presence) options.push(`features.field_presence = ${presence}`);
      if ((presence || !isImplicit) && !isMessage && d.chance(60))
        options.push(`default = ${type === "E" ? "TWO" : d.pick(DEFAULTS[type])}`);
      const label =
        isArm || isEdition
          ? ""
          : syntax === "proto2"
            ? d.pick(["optional ", "required "])
            : d.pick(["", "optional "]);
      return `${label}${type} ${end()}`;
    };
    const message = ({ name, full, inner }) => {
      const fields = [1, 2, 3].map((number) => field(full, number, false));
      const oneof = d.chance(50)
        ? [`oneof o {\n${field(full, 4, true)}\n${field(full, 5, true)}\n}`]
        : [];
      const reserved = d.chance(30)
        ? [d.pick(["reserved 9, 10 to 12;", "reserved 100 to max;"])]
        : [];
      return [
        `message ${name} {`,
        ...fields,
        ...oneof,
        ...reserved,
        ...inner.map(message),
        "}",
      ].join("\n");
    };
    const first = syntax === "proto2" && d.chance(50) ? "ONE = -1;" : "ZERO = 0;";
    sends.push(...tops.map(({ full }) => `.${full}`));
    files[`${index}.proto`] = [
      `${isEdition ? "edition" : "syntax"} = "${syntax}";`,
      pack && `package ${pack};`,
      index > 0 ? 'import "0.proto";' : "",
      isEdition && isImplicit ? "option features.field_presence = IMPLICIT;" : "",
      isEdition && d.chance(20) ? "option features.message_encoding = DELIMITED;" : "",
      syntax === "2024"
        ? "option features.enforce_naming_style = STYLE_LEGACY; option features.default_symbol_visibility = EXPORT_ALL;"
        : "",
      `enum E { option allow_alias = true; ${first} TWO = 2; DEUX = 0x2; reserved -9 to -5, 7 to max; }`,
      ...tops.map(message),
    ].join("\n");
  }
  return { files, sends };
}
