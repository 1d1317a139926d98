import { expect, test } from '@jest/globals';
import { readSettings } from './settings.js';

test('reads settings as people type them', () => {
  expect(
    readSettings({
      STILLSAFE_SOURCES: 'NPM, osv,',
      STILLSAFE_PUBLIC: 'Yes',
      STILLSAFE_PORT: ' 80\r',
      STILLSAFE_OSV_URL: 'file:///mirror/',
      DATABASE_URL: '',
    }),
  ).toMatchObject({
    STILLSAFE_SOURCES: ['npm', 'osv'],
    STILLSAFE_PUBLIC: true,
    STILLSAFE_PORT: 80,
    STILLSAFE_OSV_URL: 'file:///mirror',
  });
});

test('an empty list of sources means none, and no list means all', () => {
  expect(readSettings({ STILLSAFE_SOURCES: '' }).STILLSAFE_SOURCES).toEqual([]);
  expect(readSettings({}).STILLSAFE_SOURCES).toContain('osv');
});

test('names every setting that is wrong, and repeats no value', () => {
  const read = () => readSettings({ STILLSAFE_SOURCES: 'nmp', STILLSAFE_POLL_CRON: 'often', DATABASE_URL: 'hunter2' });
  expect(read).toThrow(/DATABASE_URL.*STILLSAFE_SOURCES.*STILLSAFE_POLL_CRON/);
  expect(read).not.toThrow(/hunter2/);
});
