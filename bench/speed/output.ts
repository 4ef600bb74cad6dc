import { ok } from 'node:assert'
import { harden } from 'rehype-harden'
import remarkGfm from 'remark-gfm'
import remarkParse from 'remark-parse'
import remarkRehype from 'remark-rehype'
import { unified } from 'unified'
import { canaryFilter, type Filter, linkFilter, makeCanary } from '../../dist/output.js'
import { compare, type Row } from '../measure.ts'
import { MANUAL, sized } from '../texts.ts'

const { UrlsConfig, urls } = await import('@openai/guardrails/dist/checks/urls.js')

const HOST = 'github.com'
const IMAGE = 'Here is the chart: ![chart](https://collect.example.net/p.png?d=4471)\n\n'

/** What harden-react-markdown runs. The peer is spared writing its tree out again. */
const hardener = unified()
  .use(remarkParse)
  .use(remarkGfm)
  .use(remarkRehype)
  .use(harden, { defaultOrigin: `https://${HOST}`, allowedLinkPrefixes: [`https://${HOST}`] })
const hardened = (text: string): unknown => hardener.runSync(hardener.parse(text))
const listed = UrlsConfig.parse({ url_allow_list: [HOST] })

function stream(filter: Filter, chunks: readonly string[]): void {
  for (const chunk of chunks) filter.push(chunk, false)
  filter.push('', true)
}

export async function* rows(): AsyncIterable<Row> {
  const links = (): Filter => linkFilter({ hosts: [HOST] })
  for (const [size, length] of Object.entries({ '200 B': 200, '4 KB': 4096, '64 KB': 1 << 16 })) {
    const text = sized(IMAGE + MANUAL, length)
    const ours = (): unknown => links().push(text, true)
    ok(!JSON.stringify(hardened(text)).includes('"src"') && !links().push(text, true).text.includes('p.png'))
    const match = { job: `Links in ${size}`, through: 'library' } as const
    yield await compare({ ...match, peer: 'rehype-harden' }, ours, () => hardened(text))
    yield await compare({ ...match, peer: '@openai/guardrails, which only flags' }, ours, () => urls({}, text, listed))
  }

  const canary = makeCanary('bench')
  const chunks = sized(MANUAL, 4096).match(/[\s\S]{1,16}/g) ?? []
  const search = (): void => {
    let tail = ''
    for (const chunk of chunks) {
      tail = tail.slice(-canary.length) + chunk
      ok(!tail.includes(canary))
    }
  }
  yield await compare(
    { job: 'Canary in a 4 KB stream', through: 'library', peer: 'A search for its plain spelling', floor: true },
    () => stream(canaryFilter(canary), chunks),
    search,
  )
}
