import { AxeBuilder } from '@axe-core/playwright';
import { chromium } from 'playwright-core';
import type { Page } from 'playwright-core';
import which from 'which';

export function launchBrowser() {
  const args = ['--disable-background-networking', '--disable-component-update', '--disable-quic'];
  return chromium.launch({ executablePath: which.sync('chromium'), args });
}

/** The serious and critical accessibility faults on the page as it stands. */
export async function accessibilityFaults(page: Page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`);
}
