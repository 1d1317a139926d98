import { ForwardMigration } from '../infra/database/migration.js';

export default class Crashes0000000000017 extends ForwardMigration {
  protected readonly sql = 'alter table work add column crashes integer not null default 0';
}
