import { bisectRight } from 'd3-array';
import type { Place } from '../../../contracts/finding.js';
import { withoutSecrets } from './secret-formats.js';
import type { Site, Source } from './syntax/form.js';

const LEAD = 40;
const WIDTH = 160;
const lineStarts = new WeakMap<Source, number[]>();

function startsOf(source: Source): number[] {
  let starts = lineStarts.get(source);
  if (!starts) {
    starts = [0];
    for (let at = source.text.indexOf('\n'); at >= 0; at = source.text.indexOf('\n', at + 1)) starts.push(at + 1);
    lineStarts.set(source, starts);
  }
  return starts;
}

export function lineAt(source: Source, offset: number): number {
  return bisectRight(startsOf(source), offset);
}

/** Code inside a string is reported where the string stands. */
export function outermost(site: Site): Site {
  return site.source.embeddedAt ?? site;
}

/** A line number and a window on that line, which in a minified file may be the whole program. */
export function placeOf(site: Site): Place {
  const { source, start, end } = outermost(site);
  const line = lineAt(source, start);
  const starts = startsOf(source);
  const lineStart = starts[line - 1] ?? 0;
  const lineEnd = (starts[line] ?? source.text.length + 1) - 1;
  const from = lineEnd - lineStart > WIDTH ? Math.max(lineStart, start - LEAD) : lineStart;
  const window = withoutSecrets(source.text.slice(from, Math.min(lineEnd, from + WIDTH * 2)))
    .slice(0, WIDTH)
    .trimEnd();
  const text = window.trimStart();
  const column = Math.max(0, start - from - (window.length - text.length));
  const length = Math.max(1, Math.min(end - start, text.length - column));
  return { file: source.path, line, excerpt: { text, column: column + 1, length } };
}
