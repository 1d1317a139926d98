import { parse, protocol } from '@electric-sql/pglite';
import type { PGlite, Results } from '@electric-sql/pglite';

type Serializer = ((value: unknown) => string) | undefined;

/**
 * `PGlite.query` makes six exchanges with the backend for every statement, two of them to learn its parameters' types.
 * This learns them once and then makes one exchange.
 */
export function queryRunnerFor(database: PGlite): (text: string, params: unknown[]) => Promise<Results | undefined> {
  const described = new Map<string, Serializer[]>();
  const { serialize } = protocol;
  return async (text, params) => {
    const serializers =
      described.get(text) ?? (await database.describeQuery(text)).queryParams.map(({ serializer }) => serializer);
    described.set(text, serializers);
    const values = params.map((value, index) => {
      if (value === null || value === undefined) return null;
      // Bytes go as they are, where text would take twice the room and a pass on each side.
      return value instanceof Uint8Array ? value : (serializers[index] ?? String)(value);
    });
    const messages = await database.execProtocolStream(
      Buffer.concat([
        serialize.parse({ text }),
        serialize.bind({ values }),
        serialize.describe({ type: 'P' }),
        serialize.execute({}),
        serialize.sync(),
      ]),
    );
    return parse.parseResults(messages, database.parsers)[0];
  };
}
