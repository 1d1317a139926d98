import { ForwardMigration } from '../infra/database/migration.js';

export default class Claims0000000000016 extends ForwardMigration {
  protected readonly sql = `
    create table api.claims (
      tool text not null,
      team text not null,
      token text not null,
      found_in text,
      verified_at timestamptz,
      primary key (tool, team)
    );
  `;
}
