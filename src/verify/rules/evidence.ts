const MAX_DIFFERENCES = 8;

/** The lines under an answer. The bar keeps a CI runner from taking a log's line for its own command. */
export function evidence(differences: string[], logs: string[]): string[] {
  const more = differences.length - MAX_DIFFERENCES;
  return [
    ...differences.slice(0, MAX_DIFFERENCES).map((line) => `- ${line}`),
    ...(more > 0 ? [`- and ${more} more`] : []),
    ...lastOutput("Its", logs),
  ];
}

export function lastOutput(whose: string, logs: string[]): string[] {
  return logs.length > 0 ? [`${whose} last output:`, ...logs.map((line) => `| ${line}`)] : [];
}
