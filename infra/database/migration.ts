import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Migrations go forward only. TypeORM orders them by the 13 digits that end the class name. */
export abstract class ForwardMigration implements MigrationInterface {
  protected abstract readonly sql: string;

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(this.sql);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations go forward only: restore a backup to go back.'));
  }
}
