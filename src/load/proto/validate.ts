// What protoc rejects in a message or enum, and would otherwise be misread here.

import { groupBy } from "../../base/collections.js";
import { listed } from "../../base/phrases.js";
import { type Problem, report } from "../../base/problems.js";
import { inRanges, MAX_FIELD_NUMBER, nextFreeNumber, type Range } from "../../contract/types.js";
import type { ProtoFile } from "./declarations.js";

interface Numbered {
  name: string;
  reserved: Range[];
  reservedNames: string[];
}

export function validateFile(file: ProtoFile, problems: Problem[]): void {
  for (const message of file.messages) {
    validateNumbers(file, message, message.fields, false, problems);
    for (const { name, number } of message.fields.filter(isOutOfRange)) {
      report(problems, {
        ...file.locate(`${message.name}.${name}`),
        message: `${name} has the number ${number}. A field's number is from 1 to ${MAX_FIELD_NUMBER}, and not from 19000 to 19999.`,
      });
    }
  }
  for (const type of file.enums) {
    validateNumbers(file, type, type.values, type.allowsAliases, problems);
  }
  for (const service of file.services) validateNames(file, service.name, service.methods, problems);
}

function isOutOfRange({ number }: { number: number }): boolean {
  return number < 1 || number > MAX_FIELD_NUMBER || (number >= 19000 && number <= 19999);
}

function validateNames(
  file: ProtoFile,
  owner: string,
  members: { name: string }[],
  problems: Problem[],
): void {
  if (new Set(members.map(({ name }) => name)).size === members.length) return;
  const seen = new Set<string>();
  for (const { name } of members) {
    if (seen.has(name)) {
      const first = file.locate(`${owner}.${name}`).line;
      const message = `${owner} already has ${name}, on line ${first}. Rename or delete one.`;
      report(problems, { ...file.locate(`${owner}.${name}`, 1), message });
    }
    seen.add(name);
  }
}

function validateNumbers(
  file: ProtoFile,
  type: Numbered,
  members: { name: string; number: number }[],
  allowsAliases: boolean,
  problems: Problem[],
): void {
  const { reserved } = type;
  const at = (name: string, occurrence = 0): ReturnType<ProtoFile["locate"]> =>
    file.locate(`${type.name}.${name}`, occurrence);
  const numbers = new Set(members.map((member) => member.number));
  const free = (): string => `The next free number is ${nextFreeNumber(numbers, reserved)}.`;
  validateNames(file, type.name, members, problems);
  const reservesAny = reserved.length + type.reservedNames.length > 0;
  for (const { name, number } of reservesAny ? members : []) {
    if (inRanges(reserved, number)) {
      const message = `${name} has the number ${number}, which ${type.name} reserves. ${free()}`;
      report(problems, { ...at(name), message });
    } else if (type.reservedNames.includes(name)) {
      report(problems, {
        ...at(name),
        message: `${type.name} reserves the name ${name}. Choose another.`,
      });
    }
  }
  if (allowsAliases || numbers.size === members.length) return;
  for (const [number, sharing] of groupBy(members, (member) => member.number)) {
    const second = sharing[1];
    if (!second) continue;
    const names = listed(
      sharing.map(
        ({ name }, index) =>
          `${name} (line ${at(name, sharing.slice(0, index).filter((each) => each.name === name).length).line})`,
      ),
    );
    const message = `${names} share the number ${number} in ${type.name}. Renumber the one that is not released. ${free()}`;
    report(problems, { ...at(second.name), message });
  }
}
