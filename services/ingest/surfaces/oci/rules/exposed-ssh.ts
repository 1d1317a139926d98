import type { ArtifactRule } from '../../artifact-rule.js';
import type { ImageFacts } from '../domain/image.js';

function coversSsh(exposed: string): boolean {
  const [, from, to = from] = /^(\d+)(?:-(\d+))?(?:\/tcp)?$/i.exec(exposed) ?? [];
  return Number(from) <= 22 && Number(to) >= 22;
}

export const exposedSsh: ArtifactRule<ImageFacts> = {
  id: 'image_exposes_ssh',
  kind: 'defect',
  remedy: 'Do not publish that port. Use docker exec to get a shell.',
  check({ config }) {
    const command = [...(config?.Entrypoint ?? []), ...(config?.Cmd ?? [])].join(' ');
    if (Object.keys(config?.ExposedPorts ?? {}).some(coversSsh)) {
      return [{ severity: 'medium', file: null, message: 'The image exposes the SSH port, 22.' }];
    }
    return /(^|[\s/])(sshd|dropbear)(\s|$)/.test(command)
      ? [{ severity: 'medium', file: null, message: 'The image starts an SSH server.' }]
      : [];
  },
};
