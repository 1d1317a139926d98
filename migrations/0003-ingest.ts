import { ForwardMigration } from '../infra/database/migration.js';

export default class Ingest0000000000003 extends ForwardMigration {
  protected readonly sql = `
    create table ingest.attested (
      tool text not null,
      wanted text not null,
      requested_at timestamptz not null,
      ingested json,
      primary key (tool, wanted)
    );

    create table cache.ingest_memos (key text primary key, value json not null, used_on date not null);
  `;
}
