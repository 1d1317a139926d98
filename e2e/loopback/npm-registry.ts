export * from '../../infra/loopback/npm-registry.js';
