"""Builds the source in the working folder into site-packages, as pip would. Arguments: the backend, its paths."""
import importlib
import os
import site
import subprocess
import sys
import sysconfig
import tempfile
import zipfile

target = sysconfig.get_path("purelib")
site.addsitedir("/app/build")
sys.path[:1] = sys.argv[2:]
module, _, member = sys.argv[1].partition(":")

try:
    backend = importlib.import_module(module)
except ImportError:
    if not os.path.exists("setup.py"):
        raise
    # The build requirements could not be fetched. The interpreter's own setuptools still shows what setup.py does.
    install = ["install", "--single-version-externally-managed", "--root=/", "--prefix=/tmp/prefix"]
    sys.exit(subprocess.call([os.path.realpath(sys.executable), "setup.py", *install, "--install-lib=" + target]))

folder = tempfile.mkdtemp()
wheel = (getattr(backend, member) if member else backend).build_wheel(folder)
zipfile.ZipFile(os.path.join(folder, wheel)).extractall(target)
