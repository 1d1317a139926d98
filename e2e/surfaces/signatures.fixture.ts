import { expect, it } from '@jest/globals';
import type { Surfaces } from './world.fixture.js';

const BUILD = { repository: 'acme/images', commit: 'a'.repeat(40) };
const BUNDLE = 'application/vnd.dev.sigstore.bundle.v0.3+json';
const toHex = (base64: string) => Buffer.from(base64, 'base64').toString('hex');
const bytesOf = (value: unknown) => Buffer.from(JSON.stringify(value));

export function signatureScenarios(world: Surfaces) {
  const statement = (digest: string) => ({
    subject: [{ digest: { sha256: digest.replace('sha256:', '') } }],
    predicateType: 'https://sigstore.dev/cosign/sign/v1',
  });

  async function image(name: string) {
    const { digest } = await world.registry.push(name, 'latest', { layers: [{ name }] });
    return { digest, tag: digest.replace(':', '-'), config: await world.registry.pushConfig(name) };
  }

  const provenanceOf = async (name: string) => (await world.stillsafe.verdict(`docker:${name}`)).coverage.provenance;

  /** The annotations that older cosign writes in place of a bundle. */
  function annotationsOf({
    verificationMaterial,
  }: Pick<Awaited<ReturnType<Surfaces['sigstore']['bundle']>>, 'verificationMaterial'>) {
    const entry = verificationMaterial.tlogEntries[0]!;
    const Payload = {
      body: entry.canonicalizedBody,
      integratedTime: Number(entry.integratedTime),
      logIndex: Number(entry.logIndex),
      logID: toHex(entry.logId.keyId),
    };
    return {
      'dev.sigstore.cosign/certificate': `-----BEGIN CERTIFICATE-----\n${verificationMaterial.certificate.rawBytes}\n-----END CERTIFICATE-----\n`,
      'dev.sigstore.cosign/bundle': JSON.stringify({
        SignedEntryTimestamp: entry.inclusionPromise.signedEntryTimestamp,
        Payload,
      }),
    };
  }

  it.each([
    ['verified', undefined],
    ['invalid', `sha256:${'0'.repeat(64)}`],
  ])('finds a referring bundle %s by the digest that it binds', async (status, other) => {
    const { registry, sigstore } = world;
    const name = `signed/${status}`;
    const { digest, tag, config } = await image(name);
    const layer = await registry.pushBlob(
      name,
      bytesOf(await sigstore.bundle(statement(other ?? digest), BUILD)),
      BUNDLE,
    );
    const referrer = await registry.pushManifest(name, null, { config, layers: [layer] });
    await registry.pushManifest(name, tag, { manifests: [{ ...referrer, artifactType: BUNDLE }] });
    expect((await provenanceOf(name)).status).toBe(status);
  });

  it('verifies an attestation under an .att tag', async () => {
    const { registry, sigstore } = world;
    const { digest, tag, config } = await image('signed/att');
    const bundle = await sigstore.bundle(statement(digest), BUILD);
    const layer = await registry.pushBlob(
      'signed/att',
      bytesOf(bundle.dsseEnvelope),
      'application/vnd.dsse.envelope.v1+json',
    );
    await registry.pushManifest('signed/att', `${tag}.att`, {
      config,
      layers: [{ ...layer, annotations: annotationsOf(bundle) }],
    });
    expect(await provenanceOf('signed/att')).toMatchObject({
      status: 'verified',
      repository: 'github.com/acme/images',
    });
  });

  it.each(['verified', 'invalid'])(
    'finds a signature under a .sig tag %s by the bytes that it signs',
    async (status) => {
      const { registry, sigstore } = world;
      const name = `signed/sig-${status}`;
      const { digest, tag, config } = await image(name);
      const payload = bytesOf({ critical: { image: { 'docker-manifest-digest': digest } } });
      const bundle = await sigstore.signMessage(status === 'verified' ? payload : bytesOf('another payload'), BUILD);
      const annotations = {
        ...annotationsOf(bundle),
        'dev.cosignproject.cosign/signature': bundle.messageSignature.signature,
      };
      const layer = await registry.pushBlob(name, payload, 'application/vnd.dev.cosign.simplesigning.v1+json');
      await registry.pushManifest(name, `${tag}.sig`, { config, layers: [{ ...layer, annotations }] });
      expect((await provenanceOf(name)).status).toBe(status);
    },
  );
}
