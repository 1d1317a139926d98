import { catches, js, py, staysQuiet } from '../scan.fixture.js';

catches('sandbox_probe', 'high', {
  'the host name': js("if (!/sandbox|cuckoo/.test(require('os').hostname())) go();"),
  'a tracer': js(
    "const traced = () => require('fs').readFileSync('/proc/self/status', 'utf8').includes('TracerPid:\\t0'); if (traced()) go();",
  ),
  'a faked clock': js("if ((process.env.LD_PRELOAD || '').includes('faketime')) stop();"),
  'a silent exit in a container': js(
    "const fs = require('fs'); function boxed() { return fs.existsSync('/.dockerenv'); } if (boxed()) process.exit(0);",
  ),
  'a list of names': js(
    "const os = require('os'); const bad = ['sandbox', 'vm']; if (bad.some((n) => os.userInfo().username.includes(n))) stop();",
  ),
  'the user name': py('import getpass\nif getpass.getuser() in ("sandbox", "malware"):\n    stop()'),
  gVisor: py('if "gVisor" in open("/proc/version").read():\n    stop()'),
  'a silent exit in Python': py('import os, sys\nif os.path.exists("/.dockerenv"):\n    sys.exit(0)'),
});

staysQuiet({
  'adapting to a container': js("const flags = require('fs').existsSync('/.dockerenv') ? ['--no-sandbox'] : [];"),
  'reporting a container': js(
    "module.exports = () => require('fs').readFileSync('/proc/1/cgroup', 'utf8').includes('docker');",
  ),
  "a payment provider's sandbox": js("const host = process.env.MODE === 'sandbox' ? 'a' : require('os').hostname();"),
});
