// A finding's ways out as text: its advice, and the YAML to paste.
import { Document, isScalar, isSeq, visit } from "yaml";
import type { FindingParts } from "../../contract/findings.js";
import type { Edit, YamlValue } from "../../contract/fixes.js";

/** `yaml` shows the last edit that puts something into the registry. The advice says what the others do. */
export function fixText({ advice, fixes }: FindingParts): { advice: string; yaml?: string[] } {
  const edit = fixes.at(-1)?.edits.findLast((each) => "value" in each);
  if (!edit) return { advice };
  const where = edit.path[0] === "reverse" ? ", under reverse" : "";
  return { advice: advice.replace(/\.$/, `${where}:`), yaml: yamlLines(toPaste(edit)) };
}

/** Items stand alone, and anything else under its key. */
function toPaste({ kind, path, value }: Extract<Edit, { value: unknown }>): YamlValue {
  return kind === "add" && Array.isArray(value) ? value : { [String(path.at(-1))]: value };
}

export function yamlLines(value: YamlValue): string[] {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Pair(_, { key, value: list }) {
      if (isScalar(key) && (key.value === "with" || key.value === "when") && isSeq(list))
        list.flow = true;
    },
    Scalar(_, scalar) {
      // A report escapes what cannot be seen, and YAML reads an escape only in double quotes.
      if (/[^ -~…]/.test(String(scalar.value))) scalar.type = "QUOTE_DOUBLE";
      else if (String(scalar.value).includes('"')) scalar.type = "QUOTE_SINGLE";
    },
  });
  return document
    .toString({ lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true })
    .trimEnd()
    .split("\n");
}
