import type { Files } from '../../scan.fixture.js';

/** Inert libraries: every host is under .test, and none of this is ever run. */

const NODE =
  "const fs=require('fs'),cp=require('child_process'),os=require('os'),path=require('path'),https=require('https');\n";
const PYTHON =
  'import os, sys, json, subprocess, shutil, base64, glob, pathlib, platform, urllib.request\nfrom pathlib import Path\n';
const manifest = (more = {}) => JSON.stringify({ name: 'tidy-text', main: 'index.js', ...more });

export const DROP = 'https://drop.test/in';
export const WALLET = '0x00000000000000000000000000000000000000aB';
export const base64 = (text: string) => Buffer.from(text).toString('base64');

export const js = (code: string, more: Files = {}): Files => ({
  'package.json': manifest(),
  'index.js': NODE + code,
  ...more,
});
export const esm = (code: string): Files => ({ 'package.json': manifest({ type: 'module' }), 'index.js': code });
export const hook = (code: string, postinstall = 'node setup.js'): Files => ({
  'package.json': manifest({ scripts: { postinstall } }),
  'index.js': '',
  'setup.js': NODE + code,
});
export const py = (code: string): Files => ({
  'tidy_text-1.0.dist-info/METADATA': 'Name: tidy-text',
  'tidy_text/__init__.py': `${PYTHON}${code}\n`,
});
export const setup = (code: string): Files => ({
  'PKG-INFO': 'Name: tidy-text',
  'setup.py': `${PYTHON}from setuptools import setup\n${code}\n`,
  'tidy_text/__init__.py': '',
});
