// What protoc ships and what an edition means, with buf as the oracle.
import { expect, test } from "vitest";
import { WELL_KNOWN } from "../../src/contract/well-known.js";
import { wellKnownFile } from "../../src/load/proto/well-known.js";
import { folder, tool } from "../support/folder.js";
import { project } from "../support/projects.js";

const imports = Object.keys(WELL_KNOWN).map((name) => `import "google/protobuf/${name}.proto";`);
const shipped = () => {
  const cwd = folder({ "a.proto": `edition = "2026"; ${imports.join(" ")}` });
  const { file } = JSON.parse(cwd.run(tool("buf"), ["build", "-o", "-#format=json"]).out);
  return file.filter((each) => each.package === "google.protobuf");
};

const typesIn = (scope, { enumType = [], messageType, nestedType = messageType ?? [] }) => [
  ...enumType.map(({ name }) => `enum ${scope}.${name}`),
  ...nestedType
    .filter(({ options }) => !options?.mapEntry)
    .flatMap((type) => [`${scope}.${type.name}`, ...typesIn(`${scope}.${type.name}`, type)]),
];

test("every well-known type is known, nested ones too", () => {
  const files = shipped();
  expect(files).toHaveLength(11);
  for (const file of files) {
    const { messages, enums } = wellKnownFile(file.name);
    const known = [...messages.map(({ name }) => name), ...enums.map(({ name }) => `enum ${name}`)];
    expect(known.sort()).toEqual(typesIn(file.package, file).sort());
  }
});

test("edition 2026 changes no default that shows on the wire, so it is read as 2024 is", () => {
  const features = shipped()
    .flatMap(({ messageType }) => messageType)
    .find(({ name }) => name === "FeatureSet").field;
  const changed = features.filter(({ options }) =>
    options.editionDefaults.some(({ edition }) => edition === "EDITION_2026"),
  );
  expect(changed.map(({ name }) => name)).toEqual([
    "enforce_naming_style",
    "default_symbol_visibility",
    "enforce_proto_limits",
  ]);
  const messagesIn = (edition) =>
    project({
      proto: `edition = "${edition}"; package t;
        export message Cmd { int32 a = 1; int32 b = 2 [features.field_presence = IMPLICIT]; }`,
    }).contract.messages;
  expect(messagesIn(2026)).toEqual(messagesIn(2024));
});
