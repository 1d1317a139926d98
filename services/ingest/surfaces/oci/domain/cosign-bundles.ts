import { z } from 'zod';
import type { Descriptor } from '../../../../../infra/registries/oci/documents.js';

const RekorBundle = z.object({
  SignedEntryTimestamp: z.string(),
  Payload: z.object({ body: z.string(), integratedTime: z.int(), logIndex: z.int(), logID: z.string() }),
});
const RekorBody = z.object({ kind: z.string(), apiVersion: z.string() });

/** What a cosign signature signs. */
export const SimpleSigning = z.object({
  critical: z.object({ image: z.object({ 'docker-manifest-digest': z.string() }) }),
});

const CERTIFICATE = 'dev.sigstore.cosign/certificate';
const fromHex = (hex: string): string => Buffer.from(hex, 'hex').toString('base64');

/** Without a certificate, a signature can be checked only by someone who already has the publisher's key. */
export function isKeyless({ annotations }: Descriptor): boolean {
  return Boolean(annotations?.[CERTIFICATE]);
}

/** Older cosign spreads a bundle's parts over a layer and its annotations. This puts them back together. */
export function bundleOfLayer({ annotations, digest, mediaType }: Descriptor, content: Buffer): unknown {
  const rekor = RekorBundle.parse(JSON.parse(annotations?.['dev.sigstore.cosign/bundle'] ?? 'null'));
  const { body, integratedTime, logIndex, logID } = rekor.Payload;
  const { kind, apiVersion } = RekorBody.parse(JSON.parse(Buffer.from(body, 'base64').toString()));
  const entry = {
    logIndex: String(logIndex),
    logId: { keyId: fromHex(logID) },
    kindVersion: { kind, version: apiVersion },
    integratedTime: String(integratedTime),
    inclusionPromise: { signedEntryTimestamp: rekor.SignedEntryTimestamp },
    canonicalizedBody: body,
  };
  const rawBytes = annotations?.[CERTIFICATE]?.replace(/-----[A-Z ]+-----|\s/g, '');
  const messageSignature = {
    messageDigest: { algorithm: 'SHA2_256', digest: fromHex(digest.replace('sha256:', '')) },
    signature: annotations?.['dev.cosignproject.cosign/signature'],
  };
  return {
    mediaType: 'application/vnd.dev.sigstore.bundle+json;version=0.1',
    verificationMaterial: { x509CertificateChain: { certificates: [{ rawBytes }] }, tlogEntries: [entry] },
    ...(mediaType.includes('dsse')
      ? { dsseEnvelope: JSON.parse(content.toString()) as unknown }
      : { messageSignature }),
  };
}
