// The route table, by operation id.
import { z } from 'zod'
import { AGENT_ROUTES } from './agents.ts'
import { APPROVER_ROUTES } from './approvers.ts'
import { HttpError } from './error.ts'
import { gauge } from './metrics.ts'
import { openApiDocument } from './openapi.ts'
import { type Route, RouteResponse, route } from './route.ts'

let document: string | undefined

export const ROUTES: Readonly<Record<string, Route>> = {
  ...AGENT_ROUTES,
  ...APPROVER_ROUTES,
  whoAmI: route({
    method: 'get',
    path: '/v1/me',
    role: 'either',
    summary: 'Whose token this is.',
    output: z.object({ role: z.enum(['agent', 'approver']), name: z.string() }),
    run: (_, { caller: { role, name } }) => ({ role, name }),
  }),
  getMetrics: route({
    method: 'get',
    path: '/metrics',
    role: 'either',
    summary: "This process's metrics, for Prometheus.",
    output: 'text/plain',
    async run(_, { door, service }) {
      const { head, policy } = await service.state()
      const waiting = head === undefined ? undefined : await door().approvals()
      const text = [
        service.metrics?.text(),
        gauge('store_up', 'Whether the store answers.', Number(head !== undefined)),
        gauge('policy_broken', 'Whether a changed policy could not be loaded.', Number(policy.error !== undefined)),
        waiting && gauge('approvals_pending', 'Calls that wait for a person, on all servers.', waiting.length),
      ]
      return new RouteResponse('text/plain; version=0.0.4; charset=utf-8', text.join(''))
    },
  }),
  isAlive: route({
    method: 'get',
    path: '/health/live',
    role: 'anyone',
    summary: 'Answers while the process does.',
    output: z.object({ status: z.literal('ok') }),
    run: () => ({ status: 'ok' as const }),
  }),
  isReady: route({
    method: 'get',
    path: '/health',
    role: 'anyone',
    summary: 'Whether it can decide. With a broken policy it is `degraded`: the last good one is in force.',
    output: z.object({ status: z.enum(['ok', 'degraded']), policy: z.enum(['current', 'broken']) }),
    async run(_, { service }) {
      const { head, policy } = await service.state()
      if (head === undefined) throw new HttpError(503, 'store-failed', 'The store does not answer.')
      return policy.error === undefined
        ? ({ status: 'ok', policy: 'current' } as const)
        : ({ status: 'degraded', policy: 'broken' } as const)
    },
  }),
  getOpenApi: route({
    method: 'get',
    path: '/openapi.json',
    role: 'anyone',
    summary: 'This document.',
    output: z.object({ openapi: z.string() }),
    run() {
      document ??= JSON.stringify(openApiDocument(ROUTES))
      return new RouteResponse('application/json', document)
    },
  }),
}
