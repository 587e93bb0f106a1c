// A finding's fixes as text: their titles, and the YAML to paste.
import type { Edit, Fix, YamlValue } from "../../contract/fixes.js";

/** `yaml` shows the last edit that puts something into the registry. The title says what the others do. */
export function fixText(fixes: Fix[]): { advice: string; yaml?: string[] } {
  const advice = fixes.map(({ title }) => title).join(" Otherwise:\n");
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
  if (typeof value === "string") return [scalar(value)];
  if (Array.isArray(value))
    return value.flatMap((item) => yamlLines(item).map((line, at) => (at ? "  " : "- ") + line));
  return Object.entries(value).flatMap(([key, inner]) => {
    if (typeof inner === "string") return `${scalar(key)}: ${scalar(inner)}`;
    if (Array.isArray(inner) && (key === "with" || key === "when" || inner.length === 0))
      return `${key}: [${inner.map((item) => scalar(String(item), true)).join(", ")}]`;
    return [`${scalar(key)}:`, ...yamlLines(inner).map((line) => `  ${line}`)];
  });
}

/** Text is quoted unless YAML is sure to read it back as that text. A commit id may read as a number. */
function scalar(text: string, isInBrackets = false): string {
  if (/[^ -~…]/.test(text)) return JSON.stringify(text);
  if (text.includes('"')) return `'${text.replaceAll("'", "''")}'`;
  const needsQuotes =
    !/^[a-z_…]/i.test(text) ||
    /: | #|[: ]$|^(true|false|null)$/i.test(text) ||
    (isInBrackets && /[,[\]{}]/.test(text));
  return needsQuotes ? JSON.stringify(text) : text;
}
