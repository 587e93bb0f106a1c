// The answer to `capword drift --retire`.
import { counted } from "../../base/phrases.js";
import { type DriftReport, nounOf } from "./report.js";

export function retireVerdict(report: DriftReport): string | undefined {
  if (!report.retire) return undefined;
  const { word, lacking } = report.retire;
  if (lacking.length === 0)
    return `Every ${nounOf(report)} announces ${word}, unseen ones included, so it can be retired.`;
  return `${word} cannot be retired, as it is lacked by ${counted(lacking.length, nounOf(report))}:`;
}
