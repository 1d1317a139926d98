export * from '../../infra/loopback/registry-server.js';
