import { describe, expect, it } from '@jest/globals';
import { applyRules } from '../../artifact-rule.js';
import { codeReferences } from '../domain/configs.js';
import type { ModelFacts, Weights } from '../domain/model.js';
import { MODEL_RULES } from './index.js';

const pickle = (...imports: string[]): Weights => ({ path: 'model.bin', format: 'pickle', imports, problem: null });
const SAFE: Weights = { path: 'model.safetensors', format: 'safetensors', imports: [], problem: null };

function raised(facts: Partial<ModelFacts>) {
  const findings = applyRules(MODEL_RULES, { weights: [], code: [], templates: [], ...facts });
  return Object.fromEntries(findings.map(({ rule, severity }) => [rule, severity]));
}

describe('the model rules', () => {
  it('ranks a pickle lower when there is a safetensors copy', () => {
    expect(raised({ weights: [pickle()] }).insecure_deserialization).toBe('medium');
    expect(raised({ weights: [pickle(), SAFE] }).insecure_deserialization).toBe('low');
    expect(raised({ weights: [SAFE] })).toEqual({ weight_formats: 'low' });
  });

  it.each(['posix.system', '__builtin__.eval', 'subprocess.Popen', 'pip.main', 'torch.serialization.os.system'])(
    'calls %s critical, even beside a safetensors copy',
    (name) => expect(raised({ weights: [pickle(name), SAFE] }).pickle_runs_code).toBe('critical'),
  );

  it.each(['builtins.getattr', 'torch.hub.load', 'types.FunctionType', 'io.FileIO', '?.?', '?.Name'])(
    'does not trust %s',
    (name) => expect(raised({ weights: [pickle(name)] }).pickle_unvetted_import).toBe('high'),
  );

  it('is quiet on what honest checkpoints import', () => {
    const honest = pickle(
      'collections.OrderedDict',
      'torch._utils._rebuild_tensor_v2',
      'torch.BFloat16Storage',
      'numpy._core.multiarray._reconstruct',
      '_codecs.encode',
      'transformers.training_args.TrainingArguments',
    );
    expect(Object.keys(raised({ weights: [honest] }))).toEqual(['insecure_deserialization', 'weight_formats']);
  });

  it('tells code in the repository from code elsewhere', () => {
    const code = (config: object, path = 'config.json') => codeReferences(path, config, new Set(['net.py']));
    expect(raised({ code: code({ text_config: { auto_map: { A: ['net.A', null] } } }) })).toEqual({
      custom_model_code: 'medium',
    });
    expect(raised({ code: code({ auto_map: { A: 'other/repo--net.A' } }) })).toEqual({ external_model_code: 'medium' });
    expect(code([{ type: 'sentence_transformers.models.Pooling' }], 'modules.json')).toEqual([]);
  });

  it('finds Python internals in a template expression, and not in its prose', () => {
    const templates = (text: string) => [{ path: 'chat_template.jinja', text }];
    expect(raised({ templates: templates('{{ cycler.__init__.__globals__ }}') })).toEqual({
      chat_template_escape: 'high',
    });
    expect(raised({ templates: templates('Write an __init__ method. {{ messages[0].content }}') })).toEqual({});
  });
});
