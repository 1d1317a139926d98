export * from '../../infra/loopback/archives.js';
