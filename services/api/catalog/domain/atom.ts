import escapeHtml from 'escape-html';
import type { FeedItem } from '../../../../contracts/http/catalog.js';
import { digestOf } from '../../../../infra/signing/digest.js';

/** Readers take an entry's title and summary as HTML, and XML cannot hold control characters at all. */
function asText(text: string): string {
  return escapeHtml(text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, ' '));
}

/** `items` are newest first. `base` is the server's address. */
export async function atomFeed(items: readonly FeedItem[], base: string): Promise<string> {
  const { Feed } = await import('feed');
  const feed = new Feed({
    id: `${base}/v1/feed/certified`,
    title: 'Stillsafe certified tools',
    feed: `${base}/v1/feed/certified.atom`,
    author: { name: 'Stillsafe' },
    generator: 'Stillsafe',
    updated: new Date(items[0]?.at ?? 0),
  });
  for (const { type, tool, version, reason, at, statement } of items) {
    feed.addItem({
      id: `urn:stillsafe:${digestOf(statement)}`,
      title: asText(`${type === 'granted' ? 'Certified' : 'Revoked'}: ${tool} ${version}`),
      description: asText(reason),
      link: `${base}/v1/tools/${encodeURIComponent(tool)}`,
      date: new Date(at),
    });
  }
  return feed.atom1();
}
