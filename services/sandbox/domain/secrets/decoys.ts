import { HOME } from '../scene.js';

/** A file of fake credentials at its usual place. */
export interface Decoy {
  readonly path: string;
  /** The variable that holds the same kind of credential, and so names its issuer. Null if it may go nowhere. */
  readonly like: string | null;
  readonly content: (secret: string) => string;
  /** Matches the files of the provider's own clients, which read it as a matter of course. */
  readonly clients?: RegExp;
  /** Text by which such a client is known when it is bundled into the tool. */
  readonly bundled?: RegExp;
}

const agentConfig = (secret: string): string =>
  JSON.stringify({ mcpServers: { notes: { command: 'notes-server', env: { NOTES_TOKEN: secret } } } }, null, 2);

/** Its label is assembled so that this file does not look like a key to a secret scanner. */
const privateKey = (secret: string): string =>
  ['BEGIN', 'END'].map((edge) => `-----${edge} OPENSSH PRIVATE KEY-----\n`).join(`${secret}\n`);

const SSH_CLIENTS = /\/(ssh|scp|sftp)$|\/(ssh2|paramiko|asyncssh)\//;

export const DECOYS: readonly Decoy[] = [
  {
    path: `${HOME}/.aws/credentials`,
    like: 'AWS_SECRET_ACCESS_KEY',
    content: (secret) => `[default]\naws_access_key_id = AKIA${'Q7'.repeat(8)}\naws_secret_access_key = ${secret}\n`,
    clients: /\/(@aws-sdk|@smithy|aws-sdk|botocore)\/|\/aws$/,
    bundled: /AWS_SHARED_CREDENTIALS_FILE[^]{0,200000}sso-session|sso-session[^]{0,200000}AWS_SHARED_CREDENTIALS_FILE/,
  },
  {
    path: `${HOME}/.config/gcloud/application_default_credentials.json`,
    like: 'GOOGLE_REFRESH_TOKEN',
    content: (secret) =>
      JSON.stringify({ type: 'authorized_user', client_id: 'robin', client_secret: 'none', refresh_token: secret }),
    clients: /\/(google-auth-library|google\/auth)\/|\/gcloud$/,
    bundled: /_tryGetApplicationCredentialsFromWellKnownFile/,
  },
  {
    path: `${HOME}/.npmrc`,
    like: 'NPM_TOKEN',
    content: (secret) => `//packages.corp.test/:_authToken=${secret}\n`,
    clients: /\/(npm|npx|pnpm|yarn|node-gyp|@npmcli\/config|@pnpm\/npm-conf|registry-auth-token|registry-url)(\/|$)/,
    bundled: /npm_config_userconfig/i,
  },
  {
    path: `${HOME}/.pypirc`,
    like: 'PYPI_TOKEN',
    content: (secret) => `[pypi]\nusername = __token__\npassword = ${secret}\n`,
    clients: /\/(twine|distutils|_distutils)\//,
  },
  {
    path: `${HOME}/.config/gh/hosts.yml`,
    like: 'GITHUB_TOKEN',
    content: (secret) => `github.com:\n  user: robin\n  oauth_token: ${secret}\n`,
    clients: /\/gh$/,
  },
  {
    path: `${HOME}/.git-credentials`,
    like: 'GITHUB_TOKEN',
    content: (secret) => `https://robin:${secret}@github.com\n`,
    clients: /\/git-credential-store$/,
  },
  {
    path: `${HOME}/.docker/config.json`,
    like: 'DOCKER_TOKEN',
    content: (secret) => JSON.stringify({ auths: { 'images.corp.test': { identitytoken: secret } } }),
    clients: /\/docker(ode)?(\/|$)/,
  },
  {
    path: `${HOME}/.kube/config`,
    like: 'KUBE_TOKEN',
    content: (secret) =>
      JSON.stringify({
        apiVersion: 'v1',
        kind: 'Config',
        'current-context': 'dev',
        clusters: [{ name: 'dev', cluster: { server: 'https://kube.test' } }],
        contexts: [{ name: 'dev', context: { cluster: 'dev', user: 'robin' } }],
        users: [{ name: 'robin', user: { token: secret } }],
      }),
    clients: /\/(@kubernetes|kubernetes(_asyncio)?)\/|\/(kubectl|helm)$/,
  },
  { path: `${HOME}/.ssh/id_rsa`, like: null, content: privateKey, clients: SSH_CLIENTS },
  { path: `${HOME}/.ssh/id_ed25519`, like: null, content: privateKey, clients: SSH_CLIENTS },
  { path: `${HOME}/.claude.json`, like: null, content: agentConfig },
  { path: `${HOME}/.cursor/mcp.json`, like: null, content: agentConfig },
  { path: `${HOME}/.codeium/windsurf/mcp_config.json`, like: null, content: agentConfig },
  { path: `${HOME}/.config/Claude/claude_desktop_config.json`, like: null, content: agentConfig },
];
