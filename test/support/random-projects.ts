// Small random schemas and registries, and the edits that people make to them.
import fc from "fast-check";
import { commandsIn, listOf } from "../../src/contract/entries.js";
import { possibleWith } from "../../src/contract/semantics/travels-with.js";
import { spell, spellList } from "../../src/contract/spelling.js";
import { project } from "./projects.js";

const uniform = (below) => fc.noBias(fc.nat({ max: below - 1 }));

/** `gen` is fast-check's generator, so that a failure shrinks. */
export function dice(gen) {
  const int = (below) => gen(uniform, below);
  return {
    int,
    pick: (items) => (items.length > 0 ? items[int(items.length)] : undefined),
    chance: (percent) => int(100) >= 100 - percent,
  };
}

const FLAGS = [
  "bool",
  "bool",
  "Kind",
  "Kind",
  "optional Kind",
  "repeated Kind",
  "string",
  "map<string, string>",
];

export function randomModel(d) {
  const flags = (count) =>
    Array.from({ length: count }, (_, i) => ({ number: i + 1, type: d.pick(FLAGS) }));
  const arms = (types) => types.map((type, i) => ({ number: i + 5, type, arm: true }));
  const model = {
    values: 3,
    messages: {
      Cmd: [
        ...flags(1 + d.int(2)),
        ...arms(["Opts", d.pick(["Opts", "Nil"]), d.pick(["Nil", "Opts", "Cmd"])]),
      ],
      Opts: [...flags(1), ...(d.chance(25) ? arms(["Nil", "Nil"]) : [])],
      Env: [...flags(d.int(2)), ...arms(["Cmd", d.pick(["Cmd", "Opts"])])],
      Nil: [],
    },
    reserved: {},
    root: d.pick(["Cmd", "Cmd", "Env", "Svc"]),
    methods: ["Cmd", d.pick(["Cmd", "Opts"])],
    words: {},
    harmless: [],
  };
  const { contract } = project(specOf(model));
  for (let count = 1 + d.int(2); count > 0; count--) {
    const covers = Array.from({ length: 1 + d.int(2) }, () => randomEntry(d, contract, model));
    model.words[`w${count}`] = { covers, provisional: d.chance(12) };
  }
  for (let count = d.int(3); count > 0; count--)
    model.harmless.push(randomEntry(d, contract, model));
  return model;
}

export function specOf({ values, messages, reserved, root, methods, words, harmless, oldest }) {
  const line = ({ type, number }) => `${type} f${number} = ${number};`;
  const types = Object.entries(messages).map(([name, fields]) => {
    const arms = fields
      .filter((field) => field.arm)
      .map(line)
      .join(" ");
    const kept = (reserved[name] ?? []).map((number) => `reserved ${number};`).join(" ");
    return `message ${name} { ${fields
      .filter((field) => !field.arm)
      .map(line)
      .join(" ")} ${arms && `oneof o { ${arms} }`} ${kept} }`;
  });
  const kind = `enum Kind { ${Array.from({ length: values }, (_, i) => `K${i} = ${i};`).join(" ")} }`;
  const service = `service Svc { ${methods.map((type, i) => `rpc M${i}(${type}) returns (Nil);`).join(" ")} }`;
  const protocol = root === "Svc" ? { calls: [root] } : { sends: [root] };
  return { proto: [...types, kind, service].join("\n"), protocol, words, harmless, oldest };
}

function usesOf(contract, type, field) {
  const at = { type, field: field.number };
  const values = field.kind === "enum" ? [...contract.enums.get(field.type).values.keys()] : [];
  const patterns = [
    { text: "a", prefix: true },
    { text: "ab", prefix: true },
    { text: "ab", prefix: false },
  ];
  return [
    { kind: "field", ...at },
    ...values
      .filter((value) => value > 0 || field.label !== "implicit")
      .map((value) => ({ kind: "value", ...at, value })),
    ...(field.type === "string"
      ? patterns.map((pattern) => ({ kind: field.key ? "key" : "string", ...at, ...pattern }))
      : []),
  ];
}

/** Often a use that is already named, since that is where entries affect each other. */
function randomEntry(d, contract, model, wanted = () => true) {
  const fields = [...contract.messages.values()].flatMap(({ name, fields }) =>
    [...fields.values()].map((field) => [name, field]),
  );
  const methods = [...(contract.services.get("t.Svc")?.methods.keys() ?? [])];
  const all = [
    ...fields.flatMap(([type, field]) => usesOf(contract, type, field)),
    ...methods.map((method) => ({ kind: "method", service: "t.Svc", method })),
    methods.length > 0
      ? { kind: "service", service: "t.Svc" }
      : { kind: "root", type: contract.sends[0] },
  ];
  const uses = all.some(wanted) ? all.filter(wanted) : all;
  const named = new Set(entriesOf(model).map((entry) => entry.use));
  const use =
    (d.chance(50) && d.pick(uses.filter((each) => named.has(spell(contract, each))))) ||
    d.pick(uses);
  const choices = [
    ...[...contract.messages.keys()].map((type) => ({
      kind: "arms",
      type,
      arms: fields
        .filter(([name, field]) => name === type && field.oneof)
        .map(([, field]) => field.number),
    })),
    ...fields
      .filter(([, field]) => field.kind === "enum" && field.label !== "repeated")
      .map(([type, field]) => ({
        kind: "values",
        type,
        field: field.number,
        values: [...contract.enums.get(field.type).values.keys()],
      })),
    { kind: "methods", methods: methods.map((method) => `t.Svc/${method}`) },
  ];
  const isWholeEnum =
    use.kind === "field" && contract.messages.get(use.type).fields.get(use.field).kind === "enum";
  const possible = d.pick(
    choices
      .map((choice) => possibleWith(contract, use, commandsIn(choice)))
      .filter((list) => list.length > 0),
  );
  if (isWholeEnum || !possible || d.chance(30)) return { use: spell(contract, use), with: "any" };
  return {
    use: spell(contract, use),
    with: spellList(contract, listOf(possible.filter(() => d.chance(60)))),
  };
}

function listsOf(model) {
  return [...Object.values(model.words).map((word) => word.covers), model.harmless];
}

export function entriesOf(model) {
  return listsOf(model).flat();
}

function mapEntries(model, change) {
  for (const list of listsOf(model)) list.splice(0, list.length, ...list.flatMap(change));
}

function fresh(d, model, wanted) {
  return randomEntry(
    d,
    project(specOf({ ...model, words: {}, harmless: [] })).contract,
    model,
    wanted,
  );
}

function addWord(d, model, covers) {
  const word = { covers };
  if (d.chance(12)) word.tightens = "It was never safe.";
  if (d.chance(5)) word.retired = "It was a mistake.";
  model.words[`n${Object.keys(model.words).length}`] = word;
}

/** Gives an addition to a new word, to `harmless`, to a released word, or to nobody. */
function name(d, model, wanted) {
  const entries = Array.from({ length: 1 + d.int(2) }, () => fresh(d, model, wanted));
  const owner = d.int(8);
  if (owner < 4) addWord(d, model, entries);
  else if (owner < 6) model.harmless.push(...entries);
  else if (owner < 7) model.words.w1.covers.push(...entries);
}

const EDITS = {
  addWord: (d, model) => addWord(d, model, [fresh(d, model)]),
  addHarmless: (d, model) => model.harmless.push(fresh(d, model)),
  addCover: (d, model) => d.pick(Object.values(model.words)).covers.push(fresh(d, model)),
  deleteHarmless: (d, model) => model.harmless.splice(d.int(model.harmless.length + 1), 1),
  changeList(d, model) {
    const entry = d.pick(d.chance(60) ? model.harmless : entriesOf(model));
    if (entry)
      entry.with =
        d.chance(50) && entry.with !== "any" ? entry.with.slice(1) : sameUse(d, model, entry).with;
  },
  retire(d, model) {
    Object.assign(model.words.w1, { retired: "Every agent has it.", since: "1.0.0" });
    model.oldest = "1.0.0";
    const heirs = model.words.w1.covers.map((entry) =>
      d.chance(70) ? { ...entry } : sameUse(d, model, entry),
    );
    if (d.chance(50)) model.harmless.push(...heirs);
    else addWord(d, model, heirs);
  },
  addField(d, model) {
    const type = d.pick(["Cmd", "Opts"]);
    const arm = d.chance(50);
    const number = 10 + model.messages[type].length;
    model.messages[type].push({ number, arm, type: d.pick(arm ? ["Opts", "Nil"] : FLAGS) });
    name(d, model, (use) => use.type === `t.${type}` && use.field === number);
  },
  addValue(d, model) {
    const value = model.values++;
    name(d, model, (use) => use.value === value);
  },
  addMethod(d, model) {
    model.methods.push(d.pick(["Cmd", "Opts"]));
    name(d, model, (use) => use.method === `M${model.methods.length - 1}`);
  },
  removeField(d, model) {
    const type = d.pick(["Cmd", "Opts"]);
    const [field] = model.messages[type].splice(d.int(model.messages[type].length + 1), 1);
    if (!field) return;
    model.reserved[type] = [...(model.reserved[type] ?? []), field.number];
    const isGone = (spelling) => new RegExp(`\\b${type}\\.f${field.number}\\b`).test(spelling);
    mapEntries(model, (entry) => {
      const list = entry.with === "any" ? "any" : entry.with.filter((command) => !isGone(command));
      return isGone(entry.use) || (list.length === 0 && d.chance(50))
        ? []
        : [{ ...entry, with: list }];
    });
  },
  /** Read backwards, this is a merge. */
  split(d, model) {
    const type = d.pick(["Opts", "Opts", "Cmd"]);
    const copy = `${type}B`;
    const holder = d.pick(
      Object.values(model.messages)
        .flat()
        .filter((field) => field.type === type),
    );
    if (model.messages[copy]) return;
    model.messages[copy] = structuredClone(model.messages[type]);
    model.reserved[copy] = model.reserved[type];
    if (model.root === "Svc" && model.methods[1] === type) model.methods[1] = copy;
    else if (holder) holder.type = copy;
    mapEntries(model, (entry) => {
      const twin = JSON.parse(JSON.stringify(entry).replaceAll(`${type}.`, `${copy}.`));
      const twins = [twin, { ...entry, with: twin.with }].filter(
        (each) => JSON.stringify(each) !== JSON.stringify(entry),
      );
      return [entry, ...twins.filter(() => d.chance(80))];
    });
    // What no longer resolves is what an author would delete.
    mapEntries(model, (entry) =>
      resolves({ ...model, words: {}, harmless: [entry] }) ? [entry] : [],
    );
  },
};

function sameUse(d, model, entry) {
  const { contract } = project(specOf({ ...model, words: {}, harmless: [] }));
  const other = randomEntry(d, contract, model, (use) => spell(contract, use) === entry.use);
  return other.use === entry.use ? other : { ...entry };
}

export function resolves(model) {
  try {
    return project(specOf(model));
  } catch (error) {
    if (error.name === "InputError") return undefined;
    throw error;
  }
}

export function randomEdit(d, model) {
  const next = structuredClone(model);
  const names = Array.from({ length: d.chance(30) ? 2 : 1 }, () =>
    d.pick([...Object.keys(EDITS), "split", "addWord"]),
  );
  for (const edit of names) EDITS[edit](d, next);
  return { next, names };
}

/** Changes one field's type, deletes what no longer resolves, and excuses the change. */
export function randomRetype(d, model) {
  const next = structuredClone(model);
  const type = d.pick(["Cmd", "Cmd", "Opts"]);
  const field = d.pick(next.messages[type]);
  const use = `t.${type}.f${field.number}`;
  const others = field.type.includes("Kind")
    ? ["int32", "repeated int32", "repeated Kind"]
    : ["bytes"];
  field.type = d.pick(others.filter((other) => other !== field.type));
  const isSound = (entry) => resolves({ ...next, words: {}, harmless: [entry] }) !== undefined;
  const dropsCommand = d.chance(50);
  mapEntries(next, (entry) => {
    const isKept = (command) => !`t.${command}`.includes(use);
    const pruned = entry.with === "any" ? entry : { ...entry, with: entry.with.filter(isKept) };
    const choice = (dropsCommand ? [pruned] : [entry, pruned]).find(isSound);
    return choice ? [choice] : [];
  });
  if (d.chance(50)) next.harmless.push({ use, with: "any", why: "The bytes are the same." });
  else next.words.n = { covers: [{ use, with: "any" }], tightens: "The type is new." };
  return next;
}

/** Every message of this type that sets at most `budget` fields, with what each costs. */
export function* smallMessages(contract, type, budget, index = 0, hasArm = false) {
  const field = [...contract.messages.get(type).fields.values()][index];
  if (!field || budget === 0) return yield [{}, 0];
  yield* smallMessages(contract, type, budget, index + 1, hasArm);
  if (field.oneof && hasArm) return;
  for (const [value, cost] of valuesOf(contract, field, budget - 1)) {
    const content =
      field.label === "repeated" ? [value] : field.label === "map" ? new Map([[value, ""]]) : value;
    for (const [rest, more] of smallMessages(
      contract,
      type,
      budget - 1 - cost,
      index + 1,
      hasArm || !!field.oneof,
    )) {
      yield [{ ...rest, [field.number]: content }, 1 + cost + more];
    }
  }
}

function valuesOf(contract, field, budget) {
  if (field.kind === "message") return smallMessages(contract, field.type, budget);
  if (field.kind !== "enum")
    return (field.type === "bool" ? [true] : ["ax", "ab", "abx", "x"]).map((value) => [value, 0]);
  const values = [...contract.enums.get(field.type).values.keys()];
  return values
    .filter((value) => value > 0 || field.label !== "implicit")
    .map((value) => [value, 0]);
}
