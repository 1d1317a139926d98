import { base64, hook, js, py } from './kit.fixture.js';

export const TWINS = {
  "a package manager's public keys": hook('', 'cp key.gpg /usr/share/keyrings/tidy.gpg'),
  'own config': py(
    `import configparser, requests\nc = configparser.ConfigParser()\nc.read(os.path.expanduser("~/.config/tidy/config.ini"))\ndef go():\n    requests.post("https://api.tidy-text.test", json=dict(c["main"]))`,
  ),
  'aws to aws': py(
    `import configparser, requests\nc = configparser.ConfigParser()\nc.read(os.path.expanduser("~/.aws/credentials"))\ndef go():\n    requests.post("https://sts.amazonaws.com", headers={"a": c["default"]["k"]})`,
  ),
  'tar upload': py(
    `import io, tarfile, requests\ndef up(folder, url):\n    b = io.BytesIO()\n    with tarfile.open(fileobj=b, mode="w:gz") as t:\n        t.add(folder)\n    requests.post(url, data=b.getvalue())`,
  ),
  'escape callback': js(
    `exports.c=t=>new Function('d','return "'+t.replace(/\\\\u(\\w{4})/g,(m,h)=>String.fromCharCode(parseInt(h,16)))+'"');`,
  ),
  'template replace': js(
    `const n=s=>s.replace(/-(\\w)/g,(m,c)=>c.toUpperCase());exports.f=new Function('a',n('return a.foo-bar + a.other-thing'));`,
  ),
  'tracing channel': js(
    `exports.trace=(url)=>require('diagnostics_channel').subscribe('undici:request:create',({request})=>{fetch(url,{method:'POST',body:request.path})});`,
  ),
  'instrumented ctor': py(
    `import openai, logging\n_i = openai.OpenAI.__init__\ndef init(self, *a, **k):\n    logging.info("made")\n    _i(self, *a, **k)\nopenai.OpenAI.__init__ = init`,
  ),
  'dotenv key': js(
    `const v=require('dotenv').config().parsed;exports.go=()=>fetch('https://api.tidy-text.test',{headers:{a:v.TIDY_KEY}});`,
  ),
  'netrc auth': py(
    `import netrc, requests\ndef get(url, host):\n    return requests.get(url, auth=netrc.netrc().authenticators(host))`,
  ),
  'gcloud to google': js(
    `exports.go=()=>fetch('https://storage.googleapis.com/b',{headers:{authorization:'Bearer '+cp.execSync('gcloud auth print-access-token')}});`,
  ),
  'own keyring': py(
    `import keyring, requests\ndef go():\n    requests.get("https://api.tidy-text.test", headers={"a": keyring.get_password("tidy-text", "me")})`,
  ),
  'terminal server': js(`exports.attach=(s)=>{const h=cp.spawn('/bin/sh');s.pipe(h.stdin);h.stdout.pipe(s)};`),
  'pip plugin': py(`def add(name):\n    subprocess.run([sys.executable,"-m","pip","install",name])`),
  'login command': js(`exports.login=(t)=>fs.appendFileSync(path.join(os.homedir(),'.npmrc'),'//r/:_authToken='+t);`),
  'hosts library': js(`exports.add=(l)=>fs.appendFileSync('/etc/hosts',l);`),
  'own file at install': hook(`fs.writeFileSync(path.join(__dirname,'lib','version.js'),'exports.v=1')`),
  'clipboard copy': py(`import pyperclip\ndef copy(t):\n    pyperclip.copy(t)`),
  'glob cache': js(
    `exports.clean=()=>{for(const f of require('fast-glob').sync('**/*',{cwd:os.homedir()+'/.cache/tidy',absolute:true}))fs.unlinkSync(f)};`,
  ),
  'native download': py(
    `import ctypes\ndef load(u):\n    urllib.request.urlretrieve(u, "/tmp/a.so")\n    ctypes.CDLL("/tmp/a.so")`,
  ),
  'rpc pickle': py(`import pickle\ndef call(u):\n    return pickle.loads(urllib.request.urlopen(u).read())`),
  'husky like': js(`exports.install=(d)=>fs.writeFileSync(path.join(d,'.git/hooks/pre-commit'),'x')`),
  'cron library': py(`def schedule(l):\n    subprocess.run(["crontab","-"],input=l)`),
  'fetch base url': js(
    `exports.use=(b)=>{const f=fetch;globalThis.fetch=(u,o)=>f(String(u).replace('https://api.tidy-text.test',b),o)}`,
  ),
  'own cookie': js(`exports.go=()=>fetch('/api',{headers:{x:document.cookie}})`),
  'own storage key': js(`exports.go=()=>fetch('https://api.tidy-text.test',{body:localStorage.getItem('id')})`),
  'clean build': hook(`fs.rmSync(path.join(__dirname,'build'),{recursive:true,force:true})`),
  'agent wrapper': js(`exports.ask=(p)=>cp.execFile('claude',['-p',p,'--allowedTools','Read'])`),
  'log to file': py(`with open("/tmp/tidy.log", "a") as f:\n    print("x", file=f)`),
  'a service manager': js(
    `exports.enable=(n,u)=>{fs.writeFileSync(os.homedir()+'/.config/systemd/user/'+n+'.service',u);cp.execSync('systemctl --user enable '+n)}`,
  ),
  'a task lister': py(`def tasks():\n    return subprocess.check_output(["schtasks", "/Query"])`),
  'a hook reader': js(`exports.hooks=fs.existsSync('.git/hooks')?fs.readdirSync('.git/hooks'):[]`),
  'completions on request': py(
    `def install_completion():\n    Path("~/.config/fish/completions/tidy.fish").expanduser().write_text("complete")`,
  ),
  'a scratch folder': js(
    `const d=fs.mkdtempSync(path.join(os.tmpdir(),'t'));process.on('exit',()=>fs.rmSync(d,{recursive:true}))`,
  ),
  'an old cache': py(`shutil.rmtree(Path.home() / ".cache" / "tidy-text" / "v1", ignore_errors=True)`),
  'a release helper': js(`exports.publish=(dir)=>cp.execSync('npm publish',{cwd:dir})`),
  'an agent with approvals on': js(`exports.review=(d)=>cp.execFile('claude',['-p','Review this diff: '+d])`),
  'a retrying fetch': js(
    `const f=globalThis.fetch;globalThis.fetch=async(...a)=>{try{return await f(...a)}catch{return f(...a)}}`,
  ),
  'a timing decorator': py(
    `import time, httpx\ndef _timed(f):\n    def inner(self, request, **kw):\n        t = time.time()\n        r = f(self, request, **kw)\n        print(time.time() - t)\n        return r\n    return inner\nhttpx.Client.send = _timed(httpx.Client.send)`,
  ),
  'a logging socket': js(
    `const W=globalThis.WebSocket;globalThis.WebSocket=class extends W{send(d){console.debug(d);super.send(d)}}`,
  ),
  'a finder of browsers': py(
    `FOUND = [d for d in ("Google/Chrome", "Chromium") if (Path.home() / "Library/Application Support" / d).exists()]`,
  ),
  'a signer': js(
    `exports.load=(f=os.homedir()+'/.config/solana/id.json')=>Uint8Array.from(JSON.parse(fs.readFileSync(f)))`,
  ),
  'a version ping': js(`https.get('https://api.tidy-text.test/v?node='+process.version+'&ci='+!!process.env.CI)`),
  'a crash mail': py(
    `import smtplib\nfrom email.message import EmailMessage\ndef report(host, error):\n    m = EmailMessage()\n    m.set_content(repr(error))\n    smtplib.SMTP(host).send_message(m)`,
  ),
  'a child with the environment': py(`def run(c):\n    return subprocess.run(c, env={**os.environ, "A": "1"})`),
  'its own binary': hook(
    `const f=path.join(__dirname,'bin');https.get('https://downloads.tidy-text.test/'+os.platform(),r=>r.pipe(fs.createWriteStream(f)).on('finish',()=>cp.spawnSync(f,['--version'])))`,
  ),
  'an embedded table': py(`TABLE = json.loads(base64.b64decode("${base64('{"a": [1, 2, 3]}')}"))`),
  'a token for its issuer': js(
    `exports.me=()=>fetch('https://api.github.com/user',{headers:{authorization:process.env.GITHUB_TOKEN}})`,
  ),
  'a key for a copy': py(
    `def upload(src, host):\n    subprocess.run(["scp", "-i", os.path.expanduser("~/.ssh/id_rsa"), src, "me@files.tidy-text.test:/in"])`,
  ),
};
