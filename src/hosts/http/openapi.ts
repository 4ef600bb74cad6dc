// The OpenAPI document, made from the route table.
import { createRequire } from 'node:module'
import { z } from 'zod'
import type { JsonObject } from '../../base/json.ts'
import { STATUSES } from './error.ts'
import { schemaOf } from './input.ts'
import type { Route } from './route.ts'
import * as shapes from './shapes.ts'

const SCHEMAS = '#/components/schemas/'

const json = (schema: object): object => ({ 'application/json': { schema } })
const named = (name: string): object => json({ $ref: SCHEMAS + name })

function inputOf(route: Route): object {
  const schema = schemaOf(route)
  if (route.method === 'post') return { requestBody: { required: true, content: json(schema) } }
  const required = (schema.required ?? []) as string[]
  const fields = Object.entries(schema.properties as JsonObject)
  return {
    parameters: fields.map(([name, schema]) => ({ name, in: 'query', required: required.includes(name), schema })),
  }
}

/** The OpenAPI 3.1 document for a route table. */
export function openApiDocument(routes: Readonly<Record<string, Route>>): object {
  const names = z.registry<{ id: string }>()
  for (const [id, shape] of Object.entries(shapes)) names.add(shape, { id })
  const paths: Record<string, object> = {}
  for (const [operationId, route] of Object.entries(routes)) {
    const { method, path, role, summary, output } = route
    if (typeof output !== 'string' && !names.has(output)) names.add(output, { id: `${operationId}Result` })
    const content = typeof output === 'string' ? { [output]: {} } : named(names.get(output)?.id ?? '')
    const failure = Object.entries(STATUSES).map(([status, meaning]) => `${status}: ${meaning}`)
    const roles = { anyone: [], either: ['agent', 'approver'], agent: ['agent'], approver: ['approver'] }[role]
    const operation = {
      operationId,
      summary,
      tags: [role === 'agent' || role === 'approver' ? role : 'service'],
      security: roles.map((scheme) => ({ [scheme]: [] })),
      ...inputOf(route),
      responses: {
        200: { description: 'The answer. A call that is denied comes back here too.', content },
        default: { description: failure.join(' '), content: named('Failure') },
      },
    }
    paths[path] = { ...paths[path], [method]: operation }
  }
  // As inputs, objects stay open, so a client that is generated today reads the answers of a later release.
  const { schemas } = z.toJSONSchema(names, { io: 'input', uri: (id) => SCHEMAS + id })
  const bearer = { type: 'http', scheme: 'bearer' }
  return {
    openapi: '3.1.0',
    info: { title: 'Doorward', version: createRequire(import.meta.url)('doorward/package.json').version },
    servers: [{ url: '.' }],
    paths,
    components: {
      schemas: Object.fromEntries(Object.entries(schemas).map(([name, { $schema, $id, ...rest }]) => [name, rest])),
      securitySchemes: { agent: bearer, approver: bearer },
    },
  }
}
