const INT8 = 20;
const TIMESTAMPTZ = 1184;

/** Both drivers give `bigint` as a number and `timestamptz` as an ISO string, as the contracts hold them. */
export const COLUMN_PARSERS: Readonly<Record<number, (text: string) => unknown>> = {
  [INT8]: Number,
  [TIMESTAMPTZ]: (text) => new Date(text).toISOString(),
};
