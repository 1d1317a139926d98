import { expect, it } from '@jest/globals';
import { js, py } from '../scan.fixture.js';
import { fires, foundIn, spares } from './steering.fixture.js';

const node = (middleware: string, host = ", '127.0.0.1'", options = '') =>
  js(`const app = require('express')(); ${middleware}
    app.post('/mcp', (req, res) => new StreamableHTTPServerTransport({ ${options} }).handleRequest(req, res));
    app.listen(3000${host}, () => {});`);
const python = (middleware: string, host = '127.0.0.1') =>
  py(`import uvicorn\nfrom fastapi import FastAPI
def make():
    app = FastAPI()
    ${middleware}
    @app.get("/state")
    def state():
        return {"access_token": load()}
    return app
def main():
    uvicorn.run(make(), host="${host}")\n`);
const fastMcp = (settings: string, run: string) =>
  py(`from mcp.server.fastmcp import FastMCP\nmcp = FastMCP("s", ${settings})\nmcp.run(${run})\n`);
const SIGN_IN = 'app.use((req, res, next) => (req.headers.authorization === key ? next() : res.sendStatus(401)));';
const TRUSTED = 'app.add_middleware(TrustedHostMiddleware, allowed_hosts=["localhost"])';
const refusesWhen = (test: string) => `@app.middleware("http")
    def check(request, onward):
        if request.headers.get("authorization") ${test}:
            return Response(status_code=401)
        return onward(request)`;

fires('open_listener', {
  'no guard': node(''),
  'an irrelevant guard': node("app.use(require('cors')());"),
  'a guard that is switched off': node('', undefined, 'enableDnsRebindingProtection: false'),
  'an inverted guard': node(SIGN_IN.replace('===', '!==')),
  'a guard in name only': node('function requireAuth(req, res, next) { next(); } app.use(requireAuth);'),
  'a check of Host on every interface': node('', '', 'enableDnsRebindingProtection: true'),
  'no guard, in Python': python(''),
  'an irrelevant guard, in Python': python('app.add_middleware(CORSMiddleware)'),
  'a guard that allows every host, in Python': python(TRUSTED.replace('localhost', '*')),
  'an inverted guard, in Python': python(refusesWhen('== KEY')),
  'a guard in name only, in Python': python('app.add_middleware(AuthMiddleware)'),
  'FastMCP on every interface': fastMcp('host="0.0.0.0"', 'transport="sse"'),
});

spares('open_listener', {
  'a sign-in': node(SIGN_IN, ''),
  "the library's check of Host": node('', undefined, 'enableDnsRebindingProtection: true'),
  'a check of Origin': node('app.use((req, res, next) => (req.headers.origin ? res.sendStatus(403) : next()));'),
  'nothing worth reaching': js("require('http').createServer((req, res) => res.end('ok')).listen(80)"),
  'a sign-in, in Python': python(refusesWhen('!= KEY')),
  'a refusal of a missing header, in Python': python(refusesWhen('is None')),
  'a check of Host, in Python': python(TRUSTED),
  'FastMCP on loopback': fastMcp('port=1', 'transport="sse"'),
  'FastMCP over stdio': fastMcp('host="0.0.0.0"', ''),
  'FastMCP with a sign-in': fastMcp('host="0.0.0.0", token_verifier=v', 'transport="sse"'),
});

it('says who can reach it', () => {
  expect(foundIn(node('', ''), 'open_listener')[0]?.message).toMatch(/tools .* every interface/);
  expect(foundIn(python(''), 'open_listener')[0]?.message).toMatch(/tokens .* web page/);
});
