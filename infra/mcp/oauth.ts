import { z } from 'zod';
import type { AuthFacts } from '../../contracts/probe.js';
import type { ReadDocument } from './documents.js';
import { parseJson } from './json-rpc.js';

const Address = z.url({ protocol: /^https?$/ }).max(2000);
const ResourceMetadata = z.object({ resource: z.string(), authorization_servers: z.array(z.string()).catch([]) });
const IssuerMetadata = z.object({
  issuer: z.string(),
  token_endpoint: z.string().optional(),
  registration_endpoint: z.string().nullish(),
  client_id_metadata_document_supported: z.boolean().nullish(),
});

export interface Discovery {
  readonly auth: AuthFacts;
  /** Where its metadata contradicts itself. Having none is no inconsistency. */
  readonly problems: string[];
}

const trimmed = (text: string): string => text.replace(/\/$/, '');

/** Asks for all at once, so that a silent host costs one wait, and prefers them in order. */
async function firstOf<T>(urls: string[], schema: z.ZodType<T>, read: ReadDocument): Promise<T | undefined> {
  const texts = await Promise.all([...new Set(urls)].map((url) => read(new URL(url))));
  return texts.map((text) => parseJson(text, schema)).find((document) => document !== null);
}

function resourceMetadataUrls({ origin, pathname }: URL): string[] {
  const root = `${origin}/.well-known/oauth-protected-resource`;
  return [root + trimmed(pathname), root];
}

function issuerMetadataUrls({ origin, pathname }: URL): string[] {
  const path = trimmed(pathname);
  return [
    `${origin}/.well-known/oauth-authorization-server${path}`,
    `${origin}/.well-known/openid-configuration${path}`,
    `${origin}${path}/.well-known/openid-configuration`,
  ];
}

function covers(resource: string, server: URL): boolean {
  if (!URL.canParse(resource)) return false;
  const { origin, pathname } = new URL(resource);
  return origin === server.origin && `${server.pathname}/`.startsWith(`${trimmed(pathname)}/`);
}

/** `challenge` is the `WWW-Authenticate` header of the server's refusal, or null if it let a stranger in. */
export async function discoverOAuth(server: URL, challenge: string | null, read: ReadDocument): Promise<Discovery> {
  const none = { required: challenge !== null, resource_metadata: false, issuer: null, registration: null };
  const named = Address.safeParse(/resource_metadata\s*=\s*"?([^"\s,]+)/i.exec(challenge ?? '')?.[1]).data;
  const resource = await firstOf(named ? [named] : resourceMetadataUrls(server), ResourceMetadata, read);
  if (!resource) {
    return { auth: none, problems: named ? ['The protected-resource metadata that it names cannot be read.'] : [] };
  }

  const auth = { ...none, resource_metadata: true };
  const problems = covers(resource.resource, server) ? [] : ['Its protected-resource metadata is for another address.'];
  const issuer = Address.safeParse(resource.authorization_servers[0]).data;
  if (!issuer)
    return { auth, problems: [...problems, 'Its protected-resource metadata names no authorization server.'] };
  const metadata = await firstOf(issuerMetadataUrls(new URL(issuer)), IssuerMetadata, read);
  if (!metadata) return { auth, problems: [...problems, 'The metadata of its authorization server cannot be read.'] };

  if (trimmed(metadata.issuer) !== trimmed(issuer)) problems.push('Its authorization server claims another issuer.');
  if (!metadata.token_endpoint) problems.push('Its authorization server has no token endpoint.');
  const dynamic = metadata.registration_endpoint ? 'dcr' : null;
  const registration = metadata.client_id_metadata_document_supported ? 'cimd' : dynamic;
  return { auth: { ...auth, issuer, registration }, problems };
}
