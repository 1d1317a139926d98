/** What was learnt of one weight file without loading it. */
export interface Weights {
  readonly path: string;
  /** `pickle`, `safetensors`, `onnx` and so on; `unknown` when it could not be told. */
  readonly format: string;
  /** Each `module.name` that its pickles import, as far as they could be read. */
  readonly imports: readonly string[];
  /** Why it could not be read to the end. */
  readonly problem: string | null;
}

/** A module that a config tells the loader to import. */
export interface CodeReference {
  readonly config: string;
  readonly reference: string;
  /** The module's file in this repository, or null when it is elsewhere. */
  readonly file: string | null;
}

/** What the rules see of a model. */
export interface ModelFacts {
  readonly weights: readonly Weights[];
  readonly code: readonly CodeReference[];
  readonly templates: readonly { readonly path: string; readonly text: string }[];
}
