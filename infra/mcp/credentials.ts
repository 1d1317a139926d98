import type { EventData } from '../../contracts/events/index.js';
import { Credential } from '../../contracts/probe.js';
import type { Database } from '../database/database.js';
import type { Sealer } from '../signing/sealer.js';

/** One service's projection of `credential.set`. */
export class ServerCredentials {
  private readonly table: string;

  constructor(
    private readonly db: Database,
    schema: 'ingest' | 'registry_watcher',
  ) {
    this.table = `${schema}.server_credentials`;
  }

  record({ tool, sealed }: EventData<'credential.set'>): Promise<void> {
    if (sealed === null) return this.db.run(`update ${this.table} set sealed = null where tool = $1`, [tool]);
    return this.db.run(`insert into ${this.table} values ($1, $2) on conflict (tool) do update set sealed = $2`, [
      tool,
      sealed,
    ]);
  }

  /** `everSet` stays true after a removal, because the tool's history still holds what the credential showed. */
  async of(tool: string, sealer: Sealer): Promise<{ credential: Credential | null; everSet: boolean }> {
    const row = await this.db.row<{ sealed: string | null }>(`select sealed from ${this.table} where tool = $1`, [
      tool,
    ]);
    const credential = row?.sealed ? Credential.parse(JSON.parse(await sealer.open(row.sealed))) : null;
    return { credential, everSet: row !== undefined };
  }
}
