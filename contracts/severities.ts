/** Worst first. Apart from the schemas, so that the scanner's process can start without loading them. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;
