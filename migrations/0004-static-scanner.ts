import { ForwardMigration } from '../infra/database/migration.js';

export default class StaticScanner0000000000004 extends ForwardMigration {
  protected readonly sql = `
    create table cache.scans (input text primary key, scan text not null);
  `;
}
