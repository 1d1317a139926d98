import type { KeyPairKeyObjectResult } from 'node:crypto';
import { createHash, generateKeyPairSync, sign, X509Certificate } from 'node:crypto';
import { initializeCA, initializeCTLog, initializeTLog } from '@sigstore/mock';
import { z } from 'zod';
import { npmTarball } from './npm-registry.js';
import type { NpmRelease } from './npm-registry.js';

/** The CI run that signs. */
export interface Build {
  /** `owner/name` on GitHub. */
  repository: string;
  commit: string;
  issuer?: string;
}

interface Material {
  mediaType: string;
  verificationMaterial: { certificate: { rawBytes: string }; tlogEntries: object[] };
}

interface StatementBundle extends Material {
  dsseEnvelope: { payload: string; payloadType: string; signatures: [{ sig: string }] };
}

export interface TestSigstore {
  /** The text of a `trusted_root.json`. */
  readonly trustedRoot: string;
  bundle(statement: object, build: Build): Promise<StatementBundle>;
  signMessage(message: Buffer, build: Build): Promise<object>;
  attestNpm(release: NpmRelease, build: Build): Promise<NpmRelease>;
  attestPypi(filename: string, bytes: Buffer, build: Build): Promise<object>;
}

/** The mock does not ship the type of its own answer. */
const LogEntry = z.object({
  logIndex: z.number(),
  logID: z.string(),
  integratedTime: z.number(),
  body: z.string(),
  verification: z.object({
    signedEntryTimestamp: z.string(),
    inclusionProof: z.object({ rootHash: z.string(), checkpoint: z.string() }),
  }),
});

const PAYLOAD_TYPE = 'application/vnd.in-toto+json';
const LOG_URL = 'https://rekor.test';

const newKeys = (): KeyPairKeyObjectResult => generateKeyPairSync('ec', { namedCurve: 'prime256v1' });
const hash = (algorithm: string, bytes: Buffer): string => createHash(algorithm).update(bytes).digest('hex');
const bytesOf = (view: ArrayBufferView): Buffer => Buffer.from(view.buffer, view.byteOffset, view.byteLength);
const fromHex = (hex: string): string => Buffer.from(hex, 'hex').toString('base64');

/** A certificate authority and logs of its own. Write `trustedRoot` to a file and name it in STILLSAFE_TRUST_ROOT. */
export async function testSigstore(): Promise<TestSigstore> {
  const certificateLog = await initializeCTLog(newKeys());
  const authority = await initializeCA(newKeys(), certificateLog);
  const log = await initializeTLog(LOG_URL, newKeys());
  const validFor = { start: '2020-01-01T00:00:00Z' };
  const logOf = (baseUrl: string, key: Buffer): object => ({
    baseUrl,
    hashAlgorithm: 'SHA2_256',
    publicKey: { rawBytes: key.toString('base64'), keyDetails: 'PKIX_ECDSA_P256_SHA_256', validFor },
    logId: { keyId: fromHex(hash('sha256', key)) },
  });
  const trustedRoot = JSON.stringify({
    mediaType: 'application/vnd.dev.sigstore.trustedroot+json;version=0.1',
    tlogs: [logOf(LOG_URL, log.publicKey)],
    ctlogs: [logOf('https://ctlog.test', certificateLog.publicKey)],
    certificateAuthorities: [
      {
        certChain: { certificates: [{ rawBytes: bytesOf(authority.rootCertificate).toString('base64') }] },
        validFor,
      },
    ],
  });

  async function record(kind: string, spec: object): Promise<object> {
    const logged = (await log.log({ apiVersion: '0.0.1', kind, spec })) as object;
    const entry = LogEntry.parse(Object.values(logged)[0]);
    const proof = entry.verification.inclusionProof;
    return {
      logIndex: String(entry.logIndex),
      logId: { keyId: fromHex(entry.logID) },
      kindVersion: { kind, version: '0.0.1' },
      integratedTime: String(entry.integratedTime),
      inclusionPromise: { signedEntryTimestamp: entry.verification.signedEntryTimestamp },
      inclusionProof: {
        logIndex: '0',
        treeSize: '1',
        hashes: [],
        rootHash: fromHex(proof.rootHash),
        checkpoint: { envelope: proof.checkpoint },
      },
      canonicalizedBody: entry.body,
    };
  }

  /** Signs with a new key that is certified for `build`, and logs the entry that `specOf` makes of the signature. */
  async function signed(
    bytes: Buffer,
    build: Build,
    kind: string,
    specOf: (sig: string, pem: string) => object,
  ): Promise<Material & { sig: string }> {
    const { repository, commit, issuer = 'https://token.actions.githubusercontent.com' } = build;
    const { publicKey, privateKey } = newKeys();
    const certificate = await authority.issueCertificate({
      publicKey: publicKey.export({ format: 'der', type: 'spki' }),
      subjectAltName: `https://github.com/${repository}/.github/workflows/release.yml@refs/heads/main`,
      extensions: [
        { oid: '1.3.6.1.4.1.57264.1.8', value: issuer },
        { oid: '1.3.6.1.4.1.57264.1.12', value: `https://github.com/${repository}` },
        { oid: '1.3.6.1.4.1.57264.1.13', value: commit },
      ],
    });
    const sig = sign('sha256', bytes, privateKey).toString('base64');
    const entry = await record(kind, specOf(sig, btoa(new X509Certificate(bytesOf(certificate)).toString())));
    const verificationMaterial = {
      certificate: { rawBytes: bytesOf(certificate).toString('base64') },
      tlogEntries: [entry],
    };
    return { sig, mediaType: 'application/vnd.dev.sigstore.bundle.v0.3+json', verificationMaterial };
  }

  /** A bundle over any in-toto statement. */
  async function bundle(statement: object, build: Build): Promise<StatementBundle> {
    const payload = Buffer.from(JSON.stringify({ _type: 'https://in-toto.io/Statement/v1', ...statement }));
    const bytes = Buffer.concat([
      Buffer.from(`DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${payload.length} `),
      payload,
    ]);
    const { sig, ...material } = await signed(bytes, build, 'dsse', (signature) => ({
      payloadHash: { algorithm: 'sha256', value: hash('sha256', payload) },
      signatures: [{ signature }],
    }));
    return {
      ...material,
      dsseEnvelope: { payload: payload.toString('base64'), payloadType: PAYLOAD_TYPE, signatures: [{ sig }] },
    };
  }

  /** A bundle over plain bytes, as cosign makes for an image. */
  async function signMessage(message: Buffer, build: Build): Promise<object> {
    const value = hash('sha256', message);
    const { sig, ...material } = await signed(message, build, 'hashedrekord', (content, pem) => ({
      data: { hash: { algorithm: 'sha256', value } },
      signature: { content, publicKey: { content: pem } },
    }));
    return {
      ...material,
      messageSignature: { messageDigest: { algorithm: 'SHA2_256', digest: fromHex(value) }, signature: sig },
    };
  }

  /** The release, with attestations over its tarball: `registry.publish(await sigstore.attestNpm(release, build))`. */
  async function attestNpm(release: NpmRelease, build: Build): Promise<NpmRelease> {
    const tarball = release.tarball ?? npmTarball(release);
    const source = `https://github.com/${build.repository}`;
    const statement = {
      subject: [
        {
          name: `pkg:npm/${release.name.replace('@', '%40')}@${release.version}`,
          digest: { sha512: hash('sha512', tarball) },
        },
      ],
      predicateType: 'https://slsa.dev/provenance/v1',
      predicate: {
        buildDefinition: {
          externalParameters: {
            workflow: { repository: source, ref: 'refs/heads/main', path: '.github/workflows/release.yml' },
          },
          resolvedDependencies: [{ uri: `git+${source}@refs/heads/main`, digest: { gitCommit: build.commit } }],
        },
      },
    };
    return {
      ...release,
      tarball,
      attestations: {
        attestations: [{ predicateType: statement.predicateType, bundle: await bundle(statement, build) }],
      },
    };
  }

  /** A PEP 740 provenance object for one file. */
  async function attestPypi(filename: string, bytes: Buffer, build: Build): Promise<object> {
    const subject = [{ name: filename, digest: { sha256: hash('sha256', bytes) } }];
    const { dsseEnvelope, verificationMaterial } = await bundle(
      { subject, predicateType: 'https://docs.pep.test/attestations/publish/v1', predicate: null },
      build,
    );
    const attestation = {
      version: 1,
      envelope: { statement: dsseEnvelope.payload, signature: dsseEnvelope.signatures[0].sig },
      verification_material: {
        certificate: verificationMaterial.certificate.rawBytes,
        transparency_entries: verificationMaterial.tlogEntries,
      },
    };
    const publisher = { kind: 'GitHub', repository: build.repository, workflow: 'release.yml' };
    return { version: 1, attestation_bundles: [{ publisher, attestations: [attestation] }] };
  }

  return { trustedRoot, bundle, signMessage, attestNpm, attestPypi };
}
