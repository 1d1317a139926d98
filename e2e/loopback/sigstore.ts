export * from '../../infra/loopback/sigstore.js';
