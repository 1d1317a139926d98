/** Reads a `Retry-After` header, in seconds or as a date, as milliseconds since the epoch. */
export function retryAtOf(header: string | null | undefined): number | undefined {
  if (!header) return undefined;
  return (/^\d+$/.test(header) ? Date.now() + Number(header) * 1000 : Date.parse(header)) || undefined;
}
