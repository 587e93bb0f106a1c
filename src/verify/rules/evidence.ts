const MAX_DIFFERENCES = 8;

/** The lines under an answer. The bar keeps a CI runner from taking a log's line for its own command. */
export function evidence(differences: string[], logs: string[]): string[] {
  const more = differences.length - MAX_DIFFERENCES;
  return [
    ...differences.slice(0, MAX_DIFFERENCES).map((line) => `- ${line}`),
    ...(more > 0 ? [`- and ${more} more`] : []),
    ...(logs.length > 0 ? ["Its last output:", ...logs.map((line) => `| ${line}`)] : []),
  ];
}
