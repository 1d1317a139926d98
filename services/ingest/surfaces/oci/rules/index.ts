import { embeddedSecret } from './embedded-secret.js';
import { exposedSsh } from './exposed-ssh.js';
import { rootUser } from './root-user.js';
import { staleBase } from './stale-base.js';
import { unreadableLayer } from './unreadable-layer.js';

export const IMAGE_RULES = [embeddedSecret, unreadableLayer, exposedSsh, rootUser, staleBase];
