import { ForwardMigration } from '../infra/database/migration.js';

export default class Sandbox0000000000005 extends ForwardMigration {
  protected readonly sql = `
    create table sandbox.recipes (tool text primary key, recipe json not null);
    create table api.recipes (tool text primary key, recipe json not null);
    create table cache.sandbox_runs (key text primary key, observation text not null, stored_at timestamptz not null);
  `;
}
