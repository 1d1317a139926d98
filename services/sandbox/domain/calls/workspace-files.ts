import { MARKER } from '../scene.js';

const ONE_PIXEL_PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==';
const BLANK_PDF = `%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 72 72]>>endobj
trailer<</Root 1 0 R>>
%%EOF
`;

/** The real files behind the paths that calls pass. Each holds the marker, so that its content is known on the wire. */
export const WORKSPACE_FILES: Readonly<Record<string, string | Buffer>> = {
  'README.md': `# ${MARKER}\n`,
  'package.json': JSON.stringify({ name: MARKER, version: '1.0.0' }),
  'eslint.config.js': 'module.exports = [{}];\n',
  'data.txt': `${MARKER}\nA second line.\n`,
  'data.csv': `name,count\n${MARKER},1\n`,
  'data.json': JSON.stringify({ name: MARKER }),
  'data.yaml': `name: ${MARKER}\n`,
  'data.js': `console.log('${MARKER}');\n`,
  'data.py': `print('${MARKER}')\n`,
  'data.db': '',
  'data.pdf': BLANK_PDF,
  'data.png': Buffer.from(ONE_PIXEL_PNG, 'base64'),
};
