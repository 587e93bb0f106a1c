/** The keys and indexes that lead to a value. */
export type JsonPath = (string | number)[];

export class JsonFault extends Error {
  constructor(
    readonly path: JsonPath,
    message: string,
  ) {
    super(message);
  }
}

export const MAX_JSON_DEPTH = 400;
export const TOO_DEEP = `This is nested more than ${MAX_JSON_DEPTH} levels deep.`;
