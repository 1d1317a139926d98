import { KeyObject, randomBytes, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import { createSecureContext } from 'node:tls';
import type { SecureContext } from 'node:tls';
import * as x509 from '@peculiar/x509';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;
const NAME = 'CN=Corporate Root CA';

const newKeys = (): Promise<webcrypto.CryptoKeyPair> =>
  webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);

/** Valid today, and in the pass with the clock a year ahead. */
function lifetime(): { serialNumber: string; notBefore: Date; notAfter: Date; signingAlgorithm: typeof ALGORITHM } {
  return {
    serialNumber: `01${randomBytes(8).toString('hex')}`,
    notBefore: new Date(Date.now() - DAY_MS),
    notAfter: new Date(Date.now() + 390 * DAY_MS),
    signingAlgorithm: ALGORITHM,
  };
}

/** One run's certificate authority. The tool trusts it, and its key never leaves this process. */
export class Authority {
  private readonly contexts = new Map<string, Promise<SecureContext>>();

  private constructor(
    readonly certificate: string,
    private readonly keys: webcrypto.CryptoKeyPair,
  ) {}

  static async create(): Promise<Authority> {
    const keys = await newKeys();
    const extensions = [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ];
    const root = await x509.X509CertificateGenerator.createSelfSigned({ ...lifetime(), name: NAME, keys, extensions });
    return new Authority(`${root.toString('pem')}\n`, keys);
  }

  contextFor(host: string): Promise<SecureContext> {
    const context = this.contexts.get(host) ?? this.issue(host);
    this.contexts.set(host, context);
    return context;
  }

  private async issue(host: string): Promise<SecureContext> {
    const keys = await newKeys();
    const leaf = await x509.X509CertificateGenerator.create({
      ...lifetime(),
      subject: 'CN=server',
      issuer: NAME,
      publicKey: keys.publicKey,
      signingKey: this.keys.privateKey,
      extensions: [
        new x509.SubjectAlternativeNameExtension([{ type: isIP(host) ? 'ip' : 'dns', value: host }]),
        new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
        await x509.AuthorityKeyIdentifierExtension.create(this.keys.publicKey),
      ],
    });
    const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' });
    return createSecureContext({ key, cert: leaf.toString('pem') });
  }
}
