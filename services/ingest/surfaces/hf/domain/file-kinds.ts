/** Formats that no pickle loader is pointed at. They are counted, and their graphs and layers are not inspected. */
const OTHER_FORMATS: readonly [RegExp, string][] = [
  [/\.(onnx|onnx[_.]data(_\d+)?|ort)$/, 'onnx'],
  [/\.(gguf|ggml)$/, 'gguf'],
  [/\.(h5|hdf5|keras)$/, 'keras'],
  [/\.(pb|tflite|data-\d+-of-\d+)$/, 'tensorflow'],
  [/\.msgpack$/, 'flax'],
  [/\.mlmodel$|\.(mlpackage|mlmodelc)\/.*\.bin$/, 'coreml'],
  [/openvino[^/]*\.bin$/, 'openvino'],
  [/(^|\/)ggml-[^/]*\.bin$/, 'ggml'],
];

const PICKLE = /\.(bin|pt|pth|th|ckpt|pkl|pickle|joblib|dill|sav|pdparams|pdopt|nemo|mar|pt2|ptl)$/i;
const CODE = /\.(py|pyc|ipynb|sh|bash|js|mjs|cjs|ts|ps1|bat|jinja)$/i;
const CONFIG = /(config[^/]*|modules|chat_template|model_index)\.json$/i;
const TEXT = /\.(json|jsonl|md|txt|ya?ml|toml|cfg|ini|csv|tsv|xml|html|log)$|(^|\/)(\.git\w+|LICEN[CS]E|NOTICE)$/i;
const MEDIA = /\.(png|jpe?g|gif|webp|svg|bmp|mp[34]|wav|flac|ogg|webm|mov|pdf|parquet|arrow|(jsonl?|[ct]sv|txt)\.gz)$/i;

export type FileKind = 'code' | 'config' | 'text' | 'media' | 'binary';

export function kindOf(path: string): FileKind {
  if (CODE.test(path)) return 'code';
  if (CONFIG.test(path)) return 'config';
  if (TEXT.test(path)) return 'text';
  return MEDIA.test(path) ? 'media' : 'binary';
}

export function otherFormatOf(path: string): string | undefined {
  return OTHER_FORMATS.find(([pattern]) => pattern.test(path))?.[1];
}

/** Whether the name alone would make a user hand this file to a pickle loader. */
export function namedAsPickle(path: string): boolean {
  return PICKLE.test(path) && otherFormatOf(path) === undefined;
}

const ARCHIVES: readonly [format: string, offset: number, hex: string][] = [
  ['7z', 0, '377abcaf271c'],
  ['rar', 0, '526172211a07'],
  ['xz', 0, 'fd377a585a00'],
  ['gzip', 0, '1f8b08'],
  ['bzip2', 0, '425a68'],
  ['zstd', 0, '28b52ffd'],
  ['lz4', 0, '04224d18'],
  ['tar', 257, '7573746172'],
];

/** The archive format that a file starts like, other than zip. */
export function archiveFormatOf(head: Buffer): string | undefined {
  return ARCHIVES.find(([, offset, hex]) => head.toString('hex', offset, offset + hex.length / 2) === hex)?.[0];
}

export function startsLikePickle(head: Buffer): boolean {
  return head[0] === 0x80 && [2, 3, 4, 5].includes(head[1] ?? 0);
}
