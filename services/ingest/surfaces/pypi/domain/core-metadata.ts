import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';

/** The fields of METADATA or PKG-INFO, by lower-case name. */
export type Fields = Readonly<Record<string, string[] | undefined>>;

/** The file is in e-mail format: headers that may repeat and fold, then the README. */
export function readFields(text: string): { fields: Fields; readme: string } {
  const [head = '', ...body] = text.replaceAll('\r\n', '\n').split('\n\n');
  const fields = new Map<string, string[]>();
  for (const line of head.split(/\n(?![ \t])/)) {
    const [, name, value = ''] = /^([\w-]+):(.*)$/s.exec(line) ?? [];
    if (!name) continue;
    const values = fields.get(name.toLowerCase()) ?? [];
    values.push(value.replace(/\s+/g, ' ').trim());
    fields.set(name.toLowerCase(), values);
  }
  return { fields: Object.fromEntries(fields), readme: body.join('\n\n') };
}

/** setuptools' requires.txt, where a heading `[extra:marker]` governs the lines below it. */
function fromEggInfo(text: string): string[] {
  let conditions: string[] = [];
  return text.split('\n').flatMap((line) => {
    const [heading, extra, marker] = /^\[([^:\]]*)(?::(.*))?\]/.exec(line) ?? [];
    if (heading)
      conditions = [extra && `extra == "${extra}"`, marker && `(${marker})`].flatMap((condition) => condition || []);
    if (heading || !line.trim()) return [];
    return conditions.length > 0 ? `${line.trim()} ; ${conditions.join(' and ')}` : line.trim();
  });
}

const Pyproject = z.object({
  project: z.object({
    dependencies: z.array(z.string()).default([]),
    'optional-dependencies': z.record(z.string(), z.array(z.string())).default({}),
    dynamic: z.array(z.string()).default([]),
  }),
});

function fromPyproject(text: string): string[] | null {
  try {
    const { project } = Pyproject.parse(parseToml(text));
    const optional = Object.entries(project['optional-dependencies']).flatMap(([extra, lines]) =>
      lines.map((line) => {
        const [requirement, marker] = line.split(';');
        return `${requirement} ; ${marker ? `(${marker}) and ` : ''}extra == "${extra}"`;
      }),
    );
    return project.dynamic.includes('dependencies') ? null : [...project.dependencies, ...optional];
  } catch {
    return null;
  }
}

export interface SdistFiles {
  readonly fields: Fields;
  readonly pyproject: string;
  readonly eggRequires: string;
  /** setup.py and setup.cfg. */
  readonly setup: string;
}

/** What an sdist requires, from its static files. Null when only running its build would tell. */
export function sdistRequirements({ fields, pyproject, eggRequires, setup }: SdistFiles): string[] | null {
  const declared = fromPyproject(pyproject);
  if (fields['requires-dist'] || declared)
    return [...new Set([...(fields['requires-dist'] ?? []), ...(declared ?? [])])];
  if (eggRequires) return fromEggInfo(eggRequires);
  const dynamic = fields.dynamic?.some((field) => field.toLowerCase() === 'requires-dist');
  return dynamic || /install_requires(?!\s*=\s*\[\s*\])/.test(setup) || /dependencies/.test(pyproject) ? null : [];
}
