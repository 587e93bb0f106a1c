// Lowers one message to a function: a loop with a case for each field.
//
// Fields come in any order, so a use whose list or condition reads its own message is judged when
// that message ends. Where one reads an outer message, a *peek* function first finds the answers in
// that message.

import { ensure, known } from "../../base/collections.js";
import { isFollowed } from "../../contract/masks.js";
import { has } from "../../contract/semantics/lists.js";
import { shortName, spellField } from "../../contract/spelling.js";
import { bitWidth, childOf, type Field, fieldOf, isSingular } from "../../contract/types.js";
import { isWithin } from "../../contract/use-kinds/bound.js";
import { type FieldUse, isFieldUse, isPossible, listedUses } from "../../contract/uses.js";
import { isExternal, isLeaf } from "../../contract/well-known.js";
import {
  and,
  choose,
  compare,
  functionNamed,
  type Namer,
  reader,
  scope,
  set,
  setType,
  when,
} from "./build.js";
import { decide } from "./decide.js";
import { readField, type Watch } from "./field.js";
import type { Expression, GateFunction, Statement, Variable } from "./program.js";
import { answerName, type Lookup, questionsOf, type Reading } from "./reading.js";

/** A function as it is being written. */
interface Draft {
  reading: Reading;
  type: string;
  names: Namer;
  declarations: Statement[];
  /** What comes right after the loop. */
  conclusions: Statement[];
  /** By what they are for, so that each is declared once. */
  locals: Map<string, Variable>;
  /** By field number. */
  watches: Map<number, Watch[]>;
  /** The functions that were taken out of it. */
  extracted: GateFunction[];
}

function draftOf(reading: Reading, type: string, globals: Namer): Draft {
  const names = scope(globals);
  return {
    reading,
    type,
    names,
    declarations: [],
    conclusions: [],
    locals: new Map(),
    watches: new Map(),
    extracted: [],
  };
}

type LocalType = (Statement & { kind: "let" })["type"];

function local(
  draft: Draft,
  key: string,
  parts: string[],
  type: LocalType,
  value?: Expression,
): Variable {
  return ensure(draft.locals, key, (): Variable => {
    const name = draft.names.name(...parts);
    draft.declarations.push({ kind: "let", name, type, value });
    return { kind: "local", name };
  });
}

function watch(draft: Draft, use: FieldUse, body: Statement[], isLocal = true): void {
  ensure(draft.watches, use.field, () => []).push({ use, body, isLocal });
}

function wholeField({ type }: Draft, field: number): FieldUse {
  return { kind: "field", type, field };
}

function armOf(draft: Draft, oneof: string): Variable {
  return local(draft, `arm ${oneof}`, [oneof, "arm"], "text", "");
}

function counterOf(draft: Draft, { number, name }: Field): Variable {
  const isNew = !draft.locals.has(`count ${number}`);
  const target = local(draft, `count ${number}`, [name, "count"], "count", 0);
  if (isNew) watch(draft, wholeField(draft, number), [{ kind: "increment", target }]);
  return target;
}

/** Has the loop find the answer to a question. It is known once the loop has ended. */
function ask(draft: Draft, question: Lookup): Expression {
  const { contract } = draft.reading;
  const declare = (type: LocalType, value: Expression): Variable =>
    local(draft, question.key, answerName(contract, question), type, value);
  if ("use" in question) {
    const { use } = question;
    const field = fieldOf(contract, use);
    if (use.kind === "count") {
      const name = draft.names.name(...answerName(contract, question));
      const value = compare(counterOf(draft, field), use.operator, Number(use.bound));
      draft.conclusions.push({ kind: "const", name, value });
      return { kind: "local", name };
    }
    const message = known(contract.messages, draft.type);
    const ifAbsent = has(use, { nearest: () => ({ message, settings: [] }) });
    const answer = declare("bool", ifAbsent);
    if (ifAbsent) watch(draft, wholeField(draft, use.field), [set(answer, false)]);
    // Where only the zero has the use, no element on the wire can.
    if (isPossible(contract, use)) watch(draft, use, [set(answer, true)]);
    return answer;
  }
  const { decision } = question;
  if (decision.kind === "oneof") return armOf(draft, decision.oneof);
  const field = fieldOf(contract, decision);
  const zero = spellField(contract, {
    ...wholeField(draft, field.number),
    kind: "value",
    value: 0,
  });
  const answer = declare("text", field.label === "implicit" ? zero : "");
  if (field.label === "implicit") watch(draft, wholeField(draft, field.number), [set(answer, "")]);
  for (const use of listedUses(contract, draft.type, field))
    watch(draft, use, [set(answer, spellField(contract, use))]);
  return answer;
}

/** The function that reads a message and judges its uses, and any that it calls on its own. */
export function readMessage(reading: Reading, type: string, globals: Namer): GateFunction[] {
  const { contract, around } = reading;
  const draft = draftOf(reading, type, globals);
  const questions = reading.questions.get(type) ?? [];
  const own = questions.filter(({ key }) => !around.has(key));
  const answers = new Map(own.map((question) => [question.key, ask(draft, question)]));
  const answer = ({ key }: Lookup): Expression => answers.get(key) ?? known(around, key);

  // Fields come in any order, so a use that depends on its own message is judged at the end.
  const atEnd = (reading.uses.get(type) ?? []).flatMap((named) => {
    const { use, entries } = named;
    const verdict = decide({ contract, names: draft.names, answer }, named);
    if (!isFieldUse(use) || verdict.length === 0) return [];
    if (use.kind === "count") {
      const count = counterOf(draft, fieldOf(contract, use));
      // An empty list is not set, so it has no use.
      const isSet = !isWithin(use, 0n) || compare(count, "!=", 0);
      return when(and(isSet, compare(count, use.operator, Number(use.bound))), verdict);
    }
    const asked = entries.flatMap(({ entry }) => questionsOf(contract, entry));
    if (!asked.some(({ key }) => answers.has(key))) {
      watch(draft, use, verdict, false);
      return [];
    }
    const text = spellField(contract, use);
    const isUsed = local(draft, `used ${text}`, ["uses", text], "bool", false);
    watch(draft, use, [set(isUsed, true)]);
    return when(isUsed, verdict);
  });

  const loop = loopOver(draft, reading.fieldsOf(type), globals, false);
  const peek = reading.peeks.get(type);
  const saved = (peek === undefined ? [] : questions).map(({ key }) => {
    const variable = known(around, key);
    return { variable, name: draft.names.name("outer", variable.name) };
  });
  const body: Statement[] = [
    setType(type),
    ...reading.restatedBy(type).map((name) => reader("forget", { kind: "word", name })),
    ...saved.map(({ variable, name }): Statement => ({ kind: "const", name, value: variable })),
    ...(peek === undefined ? [] : [reader("peek", functionNamed(peek))]),
    ...draft.declarations,
    loop,
    ...draft.conclusions,
    ...atEnd,
    ...saved.map(({ variable, name }) => set(variable, { kind: "local", name })),
  ];
  return [{ name: known(reading.functions, type), body }, ...draft.extracted];
}

/** The function that only finds what the messages inside this one ask of it. */
export function peekMessage(reading: Reading, type: string, globals: Namer): GateFunction {
  const draft = draftOf(reading, type, globals);
  const results = known(reading.questions, type).map((question) =>
    set(known(reading.around, question.key), ask(draft, question)),
  );
  const fields = reading
    .fieldsOf(type)
    .filter(({ number, oneof }) => draft.watches.has(number) || draft.locals.has(`arm ${oneof}`));
  const loop = loopOver(draft, fields, globals, true);
  return {
    name: known(reading.peeks, type),
    body: [...draft.declarations, loop, ...draft.conclusions, ...results],
  };
}

function loopOver(draft: Draft, fields: Field[], globals: Namer, isPeek: boolean): Statement {
  const { reading, type } = draft;
  const { contract, functions } = reading;
  const isStrict = reading.isStrict && !isPeek;
  const cases = fields.map((field) => {
    const extract = (body: Statement[]): Statement => {
      const name = globals.name("match", shortName(contract, type), field.name, "patterns");
      draft.extracted.push({ name, body });
      return { kind: "run", name };
    };
    const guard = singleGuard(draft, field, isPeek);
    const watches = [
      ...(isPeek ? [] : distinctKeys(draft, field)),
      ...(draft.watches.get(field.number) ?? []),
    ];
    const readerOf = (name: string): string | undefined =>
      isPeek ? undefined : functions.get(name);
    const onPath = isStrict ? judgePath(draft, field) : [];
    const body = readField({
      types: contract,
      field,
      watches,
      isStrict,
      readerOf,
      extract,
      onPath,
    });
    return { labels: [field.number], comment: field.name, body: [...guard, ...body] };
  });
  // A well-known message has no fields here, and may hold any that are well formed.
  const otherwise = reader(isStrict && !isLeaf(contract, type) ? "unknown_field" : "skip_any");
  const body = choose({ kind: "reader", name: "field" }, cases, [otherwise]);
  return { kind: "while", test: reader("next"), body };
}

function judgePath({ reading: { contract, follow }, type }: Draft, field: Field): Statement[] {
  if (!follow || !field.masks || !isFollowed(contract, field)) return [];
  return [setType(field.masks), { kind: "run", name: follow }, setType(type)];
}

/**
 * Whether a copy that a decoder would drop could make the verdict milder. It can where a list or a
 * condition reads the field, and in an announcement, where each copy would add words.
 */
function isAsked({ reading, type }: Draft, { number }: Field): boolean {
  if (!reading.isStrict) return true;
  return (reading.questions.get(type) ?? []).some((question) => {
    const about = "use" in question ? question.use : question.decision;
    return "field" in about && about.field === number;
  });
}

/** Agents of different ages would each keep another of two arms, or merge two copies in their own way. */
function singleGuard(draft: Draft, field: Field, isPeek: boolean): Statement[] {
  const { contract } = draft.reading;
  if (field.oneof !== undefined) {
    if (isPeek && !draft.locals.has(`arm ${field.oneof}`)) return [];
    const arm = armOf(draft, field.oneof);
    return [set(arm, reader("arm", arm, field.name))];
  }
  const isMessage = childOf(field) !== undefined && !isExternal(contract, field.type);
  if (isPeek || !isSingular(field) || !(isMessage || isAsked(draft, field))) return [];
  const seen = local(draft, `seen ${field.number}`, ["seen", field.name], "bool", false);
  return [set(seen, reader("once", seen))];
}

/** A decoder keeps only the last entry of a key. Where the others could matter, none may repeat. */
function distinctKeys(draft: Draft, field: Field): Watch[] {
  const isCounted = draft.locals.has(`count ${field.number}`);
  if (field.key === undefined || !(isCounted || isAsked(draft, field))) return [];
  const keys = local(draft, `keys ${field.number}`, [field.name, "keys"], "keys");
  const width = { string: 0, bool: 1 }[field.key] ?? bitWidth({ ...field, type: field.key });
  const body = [set(keys, reader("distinct", keys, width))];
  return [{ use: wholeField(draft, field.number), body, isLocal: true }];
}
