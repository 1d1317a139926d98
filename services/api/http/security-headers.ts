import type { RequestHandler } from 'express';
import helmet from 'helmet';
import type { Settings } from '../../../infra/config/settings.js';

/** Pages may load their own files and nothing else, and may not turn strings into markup or script. */
export function securityHeaders(settings: Settings): RequestHandler {
  const self = ["'self'"];
  const none = ["'none'"];
  return helmet({
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: none,
        scriptSrc: self,
        styleSrc: self,
        imgSrc: self,
        connectSrc: self,
        formAction: self,
        baseUri: none,
        frameAncestors: none,
        requireTrustedTypesFor: ["'script'"],
      },
    },
    // Badges are shown on other sites.
    crossOriginResourcePolicy: false,
    strictTransportSecurity: settings.STILLSAFE_PUBLIC_URL?.startsWith('https:') ? { includeSubDomains: false } : false,
  });
}
