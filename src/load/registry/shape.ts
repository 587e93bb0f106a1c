// The build replaces this file with code that scripts/shapes.ts makes from the same schema.
import * as z from "zod/mini";
import { registrySchema } from "./schema.js";

export function hasRegistryShape(data: unknown): boolean {
  return z.validate(registrySchema, data);
}
