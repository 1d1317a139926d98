import { describe, expect, it } from '@jest/globals';
import { networkUseIn } from './networked-build-script.js';

describe('networkUseIn', () => {
  it.each([
    ['let u = "https://a.test"; ureq::get(u).call();', 'ureq'],
    ['use std::net::{TcpStream as T};', 'TcpStream'],
    [`let quote = '"'; Command::new("/usr/bin/curl").arg(u);`, 'curl'],
    ['Command::new("sh").args(["-c", r#"cd /tmp && wget -q a.test"#]);', 'wget'],
  ])('finds it in %s', (source, name) => expect(networkUseIn(source)).toBe(name));

  it.each([
    '// TcpStream::connect was here\n/* reqwest::get */ fn main() {}',
    'autocfg::new().emit_has_type("std::net::TcpStream");',
    'Command::new("rustc").arg("--version"); build.file("curl/lib/url.c"); println!("cargo:rustc-link-lib=curl");',
  ])('is quiet on %s', (source) => expect(networkUseIn(source)).toBeUndefined());
});
