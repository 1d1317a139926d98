import { STATUS_CODES } from 'node:http';
import { Catch, HttpException } from '@nestjs/common';
import type { ArgumentsHost, ExceptionFilter } from '@nestjs/common';
import type { Response } from 'express';
import { z } from 'zod';
import { StoreUnavailable } from '../../../infra/database/unavailable.js';
import { Failure } from '../../../infra/failure.js';
import { log } from '../../../infra/telemetry/log.js';

/** An RFC 9457 problem. Its message is the `detail`: what happened and what to do. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    detail: string,
    readonly headers: Readonly<Record<string, string>> = {},
  ) {
    super(detail);
  }
}

/** What Express throws for a body or path that it cannot read. */
const ClientError = z.object({ status: z.int().min(400).max(499), message: z.string() });

function toProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof Failure) return new Problem(422, error.message);
  if (error instanceof StoreUnavailable) return new Problem(503, error.message, { 'retry-after': '5' });
  if (error instanceof HttpException) return new Problem(error.getStatus(), error.message);
  const refused = ClientError.safeParse(error);
  if (refused.success) return new Problem(refused.data.status, refused.data.message);
  log.error({ err: error }, 'A request failed');
  return new Problem(500, 'The server failed to answer. Its log has the cause.');
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    const { status, message, headers } = toProblem(error);
    const response = host.switchToHttp().getResponse<Response>();
    if (response.headersSent) return void response.end();
    response
      .status(status)
      .set(headers)
      .type('application/problem+json')
      .json({ type: 'about:blank', title: STATUS_CODES[status], status, detail: message });
  }
}
