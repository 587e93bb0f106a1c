// A service that moves between `calls` and `serves`. Nothing changes on the wire: the registry only
// corrects who calls whom. So a request is still compared with a request, and not with a response.
// In: the released contract and the next one. Out: the released one, with the next one's directions.

import type { Contract, Word } from "../../contract/contract.js";
import { type ExampleStep, stepsOf } from "../../contract/examples.js";
import { sentTypes } from "../../contract/reach.js";
import { isFieldUse } from "../../contract/uses.js";
import type { Change } from "./changes.js";

/** The services of both contracts that only one has under `serves`. */
function turnedServices(before: Contract, after: Contract): string[] {
  const serves = (contract: Contract, name: string): boolean => !!contract.serves?.includes(name);
  const listed = [...before.calls, ...before.receives, ...(before.serves ?? [])];
  return [...new Set(listed)].filter(
    (name) => after.services.has(name) && serves(before, name) !== serves(after, name),
  );
}

/** A lock that has only the requests, or only the responses, cannot be read the other way round. */
function hasBothHalves({ calls, serves, receives }: Contract, name: string): boolean {
  return !!serves?.includes(name) || (calls.includes(name) && receives.includes(name));
}

export function turnedLike(before: Contract, after: Contract): Contract {
  const turned = turnedServices(before, after);
  if (turned.length === 0) return before;
  const others = (names: string[] = []): string[] => names.filter((name) => !turned.includes(name));
  const whole = turned.filter((name) => hasBothHalves(before, name));
  const served = whole.filter((name) => after.serves?.includes(name));
  const called = whole.filter((name) => !served.includes(name));
  // An example sent the half that is now received.
  const isTurned = ({ root }: ExampleStep): boolean =>
    turned.some((name) => root.startsWith(`/${name}/`));
  const withoutExamples = (word: Word): Word => ({
    ...word,
    examples: word.examples?.filter((example) => !stepsOf<ExampleStep>(example).some(isTurned)),
  });
  return {
    ...before,
    calls: [...others(before.calls), ...called],
    serves: [...others(before.serves), ...served],
    receives: [...others(before.receives), ...called],
    words: new Map([...before.words].map(([name, word]) => [name, withoutExamples(word)])),
  };
}

export function diffTurned(before: Contract, after: Contract): Change[] {
  return turnedServices(before, after).map((name) => {
    const sent = sentTypes(turnedLike(before, after));
    const unenforced = [...before.words.values()].filter(({ covers }) =>
      covers.some(
        ({ use }) => isFieldUse(use) && sentTypes(before).has(use.type) && !sent.has(use.type),
      ),
    );
    return {
      kind: "service-turned",
      name,
      isServed: !before.serves?.includes(name),
      isCompared: hasBothHalves(before, name),
      words: unenforced.map((word) => word.name),
    };
  });
}
