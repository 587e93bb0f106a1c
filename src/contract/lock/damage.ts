import { lockSchema } from "./schema.js";

/** The first place where this does not have a lock's shape. */
export function damagedPath(json: unknown): string[] {
  return (lockSchema.safeParse(json).error?.issues[0]?.path ?? []).map(String);
}
