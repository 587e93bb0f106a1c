import { visible } from "../base/phrases.js";

/** Runs `work` with a line of progress on standard error, where that is a terminal. */
export async function withProgress<T>(
  work: (show: (text: string) => void) => Promise<T> | T,
): Promise<T> {
  let isShown = false;
  const write = (text: string): boolean => process.stderr.write(`\r\u001b[K${text}`);
  try {
    return await work((text) => {
      if (!process.stderr.isTTY) return;
      isShown = true;
      write(visible(text));
    });
  } finally {
    if (isShown) write("");
  }
}
