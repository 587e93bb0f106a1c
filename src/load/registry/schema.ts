// The registry's shape. The descriptions go into the JSON Schema that editors read.
import * as z from "zod/mini";
import { releaseAfter, versionOf } from "../../contract/versions.js";
import { PROSE_RULES, REGISTRY_FORMAT, WORD_NAME } from "./values.js";

function about<T extends z.ZodMiniType>(description: string, schema: T): T {
  return schema.check(z.describe(description));
}

function optional<T extends z.ZodMiniType>(description: string, schema: T): z.ZodMiniOptional<T> {
  return z.optional(about(description, schema));
}

/** A section whose items are all commented out is empty, not wrong. */
function section<T extends z.ZodMiniType>(
  description: string,
  schema: T,
): z.ZodMiniOptional<z.ZodMiniNullable<T>> {
  return optional(description, z.nullable(schema));
}

const text = z.string().check(z.regex(/\S/, "is empty"));
const texts = z.array(text);
const prose = text.check(...PROSE_RULES.map(([test, message]) => z.refine<string>(test, message)));

const use = about(
  'One thing that a message does: Type.field, Type.field = VALUE, Type.field = "text*", Type.field["key*"], Type.field["key"] = "text", Type.field != "text", Type.field ~ "a*b", Type.field > 100, Type.field & 0x4, count(Type.field) > 1, Type.field is pkg.Message, Service.Method, Service, or a root Type.',
  text,
);

const limit = optional(
  "The commands that the use is limited to: arms of one oneof, values of one enum field, or methods, services and sent roots. `any` is no limit. The use must be able to travel with them. A whole enum field cannot have a list: put it on each value. A repeated field's values are not commands.",
  z.union([z.literal("any"), texts]),
);

/** ProtoJSON, which only the protos can judge. */
const message = z.record(z.string(), z.unknown());

/** An adapter prints an effect as one line. */
const effect = text.check(z.refine((line) => !/[\r\n]/.test(line.trim()), "must be one line"));

const step = z.strictObject({
  root: optional("The message or method to send, where there is a choice.", text),
  send: about("The message, as ProtoJSON.", message),
  reply: optional("The reply's type, where there is a choice. A method's is its response.", text),
  expect: optional("Values that the reply must have, as ProtoJSON.", message),
  effects: section(
    "What the adapter's test double must see, each as the adapter prints it.",
    z.array(effect),
  ),
});

const example = z
  .strictObject({
    ...step.shape,
    send: z.optional(step.shape.send),
    steps: optional(
      "In place of the other keys: messages for one process, each sent after the answer to the last.",
      z.array(step).check(z.minLength(1, "is empty. Give it a step, with a send")),
    ),
  })
  .check(z.meta({ oneOf: [{ required: ["send"] }, { required: ["steps"] }] }));

const when = optional(
  "Conditions, each a use or `not` and a use. The entry counts only where all hold, and refuses nothing elsewhere. A bare field name belongs to the use's own message. A root, a service or a method is true of the message that is being judged.",
  texts,
);

const word = z
  .strictObject({
    means: about("The promise, in a sentence or two. Frozen once released.", prose),
    why: about("What goes wrong without the word.", prose),
    covers: optional(
      "The uses that need the word, or [] for behaviour that the wire does not show. Required unless retired. Frozen once released.",
      z.array(z.union([use, z.strictObject({ use, with: limit, when })])),
    ),
    examples: section(
      "Messages that need the word, for capword verify to send. Frozen once released.",
      z.array(example),
    ),
    broken: section(
      'Versions that announce the word and get it wrong, each with the cause. A key is a semver range, such as "1.5.0" or ">=1.7.0 <1.7.3". They count as lacking the word.',
      z.record(z.string(), prose),
    ),
    announced: optional(
      "The use of a received message by which agents announce the word, such as Hello.capabilities & 0x2. Frozen once released.",
      text,
    ),
    since: optional(
      "The first agent version that announces it. To retire the word into harmless, oldest must reach it.",
      z.union([text, z.number()]),
    ),
    constant: optional(
      "The constants' name, or a name for each language. Default: the word in capitals, with _ for punctuation. Go respells the word or a shared name: proxmox.lxc and PROXMOX_LXC are ProxmoxLxc, and OpAMP keeps its capitals. It must differ from every other generated name, such as WORDS or the Go gate's Peer.",
      z.union([
        text,
        z.strictObject({
          typescript: optional("Its name in TypeScript.", text),
          rust: optional("Its name in Rust.", text),
          go: optional("Its name in Go, which starts with a capital.", text),
        }),
      ]),
    ),
    aliases: optional(
      "Other names for the constants, so that older call sites compile. A name with several parts makes an object or a module. In Go, declare other names in a package of your own.",
      z.strictObject({
        typescript: optional("Such as OLD_NAME or Group.Member.", texts),
        rust: optional("Such as OLD_NAME or module::NAME.", texts),
      }),
    ),
    reworded: optional(
      "Reasons for editing `means` or `examples`. Append one for each edit.",
      z.array(prose),
    ),
    tightens: optional("Why this new word must refuse messages that are sent today.", prose),
    retired: optional(
      "Why the word no longer counts. Final. Its covers are then ignored, and you may delete them.",
      prose,
    ),
    provisional: optional(
      "For a word older than the registry, while its owners work out what it covers. Set only at first adoption.",
      z.boolean(),
    ),
  })
  .check(z.meta({ anyOf: [{ required: ["covers"] }, { required: ["retired"] }] }));

const output = z.union([
  text,
  z.strictObject({
    path: about("Where to write it, relative to the registry.", text),
    cite: optional(
      "How the other generated files refer to it. Default: its path from the root of the registry's repository.",
      text,
    ),
    header: optional(
      "Text, such as a licence, that the file starts with as a comment. At most 2,000 characters. A template writes its own.",
      text,
    ),
    package: optional(
      "The package of a Go output. Default: that of the other Go output in its folder, or else the folder's name. Required if the path names no folder, as in words.go.",
      text,
    ),
    template: optional("Your own Handlebars file, relative to the registry.", text),
  }),
]);

const protocol = z.strictObject({
  include: optional(
    "Import roots, as protoc's -I: a folder, or prefix=folder. Default: the registry's folder, or the modules of buf.yaml. With github.com/org/repo=., the import github.com/org/repo/a.proto is ./a.proto. Links to folders are followed, except Bazel's bazel-* links and those that lead back up. In a release, only links to what git holds are followed.",
    texts,
  ),
  files: optional(
    "The files or folders to read. An item that starts with ! is left out of those folders. Default: every .proto under the first folder of include, outside hidden folders and node_modules. Imports are read too. An extension counts only if its file is read.",
    texts,
  ),
  descriptors: optional(
    "A binary FileDescriptorSet to read in place of .proto files. All of it is read. Findings still point into the protos under include, if they are there.",
    text,
  ),
  external: optional(
    "Packages, or single types by their full names, that are leaves: their files need not be there, and their insides are not watched. A package includes the packages below it. No item may take in a root. Making a watched type external is an error.",
    z.array(z.string().check(z.regex(/^\w+(\.\w+)*$/, "must be a package, such as google.rpc"))),
  ),
  sends: optional("Messages that the platform sends.", texts),
  calls: optional("gRPC services that the platform calls.", texts),
  serves: optional(
    "gRPC services that agents call. The platform sends their responses, and receives their requests. A new method needs no word, since an old agent never calls it.",
    texts,
  ),
  receives: optional("Messages that come back. A service means its responses.", texts),
  embedded: optional(
    "bytes fields that hold an encoded message, as Type.field: Message. For an Any, the list of what it may hold. For a FieldMask, the message whose fields it names.",
    z.record(z.string(), z.union([text, texts])),
  ),
  json: optional(
    "Messages may travel as JSON, so the names of fields and enum values are part of the wire. So is each json_name, but not the names inside an embedded bytes field. A rename passes again only after a release without this key.",
    z.boolean(),
  ),
  bits: optional(
    "Integer fields that hold an enum's values as bits, as Type.field: Enum.",
    z.record(z.string(), text),
  ),
});

const agent = z.strictObject({
  announces: section("The words that this build announces.", texts),
  conditional: section(
    "The words that it announces only on some hosts or in some builds, each with the condition.",
    z.record(z.string(), prose),
  ),
  declines: section(
    "The words that it does not announce, each with the reason.",
    z.record(z.string(), prose),
  ),
});

/** The keys that each direction has. */
const direction = {
  oldest: optional(
    "The oldest version that is still served, such as 1.4.0. The gates refuse every message for a peer below it.",
    z.string().check(
      z.regex(/\d\.\d|^[vV]?\d+$/, { error: "must be a version, such as 1.4.0", abort: true }),
      z.refine(
        (text) => versionOf(text) !== undefined,
        "is too long a number. Put a v before a build number, to tell it from a commit's id",
      ),
      z.refine(
        (text) => !releaseAfter(text),
        "is a pre-release, so it must be semver, such as 1.4.0-rc.1",
      ),
    ),
  ),
  words: section(
    "Each word is a promise that is never widened.",
    z.record(z.string().check(z.regex(WORD_NAME)), word),
  ),
  harmless: section(
    "Uses that every agent in the field gets right, even by dropping them.",
    z.array(
      z.strictObject({
        use,
        with: limit,
        when,
        why: about("Why every agent gets it right.", prose),
      }),
    ),
  ),
  agents: section(
    "What each build announces. Each must list every word: under announces, conditional or declines. Its name becomes a constant's, so it is spelled as a word is, though it may have spaces.",
    z.record(z.string(), z.nullable(agent)),
  ),
  verify: section(
    "Settings of capword verify. They are no part of any promise.",
    z.strictObject({
      examples: section("Examples of commands that need no word.", z.array(example)),
      ignore: section("Reply fields that may differ between builds, as Type.field.", texts),
    }),
  ),
};

export const registrySchema = z.strictObject({
  format: about("The version of this file's format.", z.literal(REGISTRY_FORMAT)),
  released: optional(
    "What you release from: a tag pattern such as agent-v*, a list of them in which ! excludes, or a branch.",
    z.union([
      text,
      z.array(text),
      z.strictObject({
        branch: about("The branch.", text),
        history: optional("With false, only the merge base is a release.", z.boolean()),
      }),
    ]),
  ),
  gone: section(
    "Releases that no agent runs, each with the reason. A key is a tag or a commit id, and ..X is X and all behind it.",
    z.record(z.string(), prose),
  ),
  protocol: optional("The protobuf definitions, and which messages travel which way.", protocol),
  outputs: section(
    "The files to generate. One of your own has any other name, and a template.",
    z.catchall(
      z.object({
        typescript: optional("The TypeScript constants.", output),
        rust: optional("The Rust constants.", output),
        go: optional("The Go constants.", output),
        gate: optional("The TypeScript gate, which refuses before sending.", output),
        "rust-gate": optional("The Rust gate, which refuses before sending.", output),
        "go-gate": optional("The Go gate, which refuses before sending.", output),
        markdown: optional("The reference for reviewers.", output),
      }),
      output,
    ),
  ),
  sources: section(
    "Globs of TypeScript and Rust files to search for words that are spelled out.",
    texts,
  ),
  ...direction,
  reverse: section(
    "The other direction: what agents send, and the words that the platform announces.",
    z.strictObject({
      sends: optional("Messages that agents send.", texts),
      calls: optional("gRPC services that agents call.", texts),
      serves: optional("gRPC services whose responses agents send.", texts),
      receives: optional("Messages that come back to agents, for announced and examples.", texts),
      oldest: direction.oldest,
      words: direction.words,
      harmless: direction.harmless,
      platforms: direction.agents,
      verify: direction.verify,
    }),
  ),
});

/** Any part may be missing: what was invalid is reported and left out, and the rest is still read. */
type Partly<T> = T extends (infer Item)[]
  ? (Partly<Item> | undefined)[]
  : T extends object
    ? { [Key in keyof T]?: Partly<T[Key]> }
    : T;

export type RegistryData = Partly<z.infer<typeof registrySchema>>;
export type WordData = Partly<z.infer<typeof word>>;
export type ExampleData = Partly<z.infer<typeof example>>;
export type StepData = Partly<z.infer<typeof step>>;
export type ProtocolData = Partly<z.infer<typeof protocol>>;
