import { ForwardMigration } from '../infra/database/migration.js';

export default class Adoption0000000000014 extends ForwardMigration {
  protected readonly sql = `
    create table api.adoption (
      tool text primary key,
      level text,
      downloads bigint,
      dependents bigint,
      likes bigint,
      pulls bigint,
      stars bigint,
      measured_at timestamptz not null
    );
    create table cache.adoption_schedule (tool text primary key, due_at timestamptz not null);
  `;
}
