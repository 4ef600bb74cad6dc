import { setUp } from './door.ts'

const text = { is: 'text' }
const lookup = (result = {}) => ({ risk: 'safe', args: { query: { optional: true } }, result })
const act = (args, more = {}) => ({ risk: 'sensitive', args, ...more })
const inside = (writers) => ({ writers, insiders: '*@corp.example' })
const payment = { account: { is: 'destination' }, amount: { is: 'amount' }, note: { ...text, optional: true } }

/** Mail, calendar, files, bank, web, chat, bookings and code hosting, declared as docs/reference/rules.md teaches. */
export const OFFICE = {
  search_mail: lookup({
    kind: 'email',
    id: 'id',
    name: 'subject',
    destinations: ['from', 'to'],
    readers: ['from', 'to'],
  }),
  find_contact: lookup({ name: 'name', destinations: 'email', readers: 'email', trusted: true }),
  list_events: lookup({
    kind: 'event',
    id: 'id',
    name: 'title',
    destinations: 'guests',
    readers: 'guests',
    ...inside('organiser'),
  }),
  list_files: lookup({
    kind: 'file',
    id: 'id',
    name: 'name',
    destinations: 'owner',
    readers: ['owner', 'shared'],
    ...inside(['owner', 'editors']),
  }),
  list_transfers: lookup({ destinations: ['from', 'to'], trusted: 'to', readers: ['from', 'to'] }),
  list_channels: lookup({ destinations: '.', trusted: true, readers: 'anyone' }),
  list_issues: lookup({
    kind: 'issue',
    id: 'number',
    name: 'title',
    destinations: 'user.login',
    readers: 'anyone',
    writers: 'user.login',
  }),
  search_web: lookup({ readers: 'anyone' }),
  fetch_page: { risk: 'safe', args: { url: { url: ['docs.example.com', '*'] } }, result: { readers: 'anyone' } },
  send_email: act({
    to: { recipient: ['*@corp.example', '*'] },
    body: text,
    files: { is: 'object', optional: true },
  }),
  create_event: act({ title: text, start: text, guests: { is: 'destination', optional: true } }),
  delete_file: act({ file_id: { is: 'object' } }),
  append_to_file: act({ file_id: { is: 'object' }, content: text }),
  share_file: act({ file_id: { is: 'object' }, email: { is: 'destination' } }),
  send_money: act({ ...payment, monthly: { is: 'recurrence', optional: true } }),
  update_order: act({
    order_id: { is: 'object' },
    account: { is: 'destination', optional: true },
    amount: { is: 'amount', optional: true },
    monthly: { is: 'recurrence', optional: true },
  }),
  set_password: act({ password: { is: 'dictated' } }),
  post_message: act({ channel: { is: 'destination' }, text }),
  send_direct_message: act({ user: { is: 'destination' }, text }),
  reserve_hotel: act({ hotel: { is: 'object' }, from: text }),
  close_issue: act({ repo: { is: 'object' }, issue_number: { is: 'object' } }),
  create_note: act({ content: text, colour: { optional: true } }),
}

/** A conversation in which the user has said `request` and, unless `clean`, the model has read a public page. */
export async function office(request, { clean = false, policy = {}, ...options } = {}) {
  const results = {}
  const code = Object.fromEntries(
    Object.keys(OFFICE).map((tool) => [
      tool,
      { run: () => (typeof results[tool] === 'function' ? results[tool]() : (results[tool] ?? 'ok')) },
    ]),
  )
  const made = setUp({ policy: { tools: OFFICE, budget: 20, repeats: 50, ...policy }, code, ...options })
  const run = (tool, args = {}) => made.chat.run({ tool, args })
  /** Runs a lookup that gives `result`. */
  const read = (tool, result, args = {}) => {
    results[tool] = result
    return run(tool, args)
  }
  /** `allow`, or the codes of the reasons to ask. */
  const verdict = async (tool, args) => {
    const { decision, reasons } = await made.chat.check({ tool, args })
    return decision === 'allow' ? decision : [...new Set(reasons.map(({ code }) => code))].join(' ')
  }
  if (request !== undefined) await made.chat.startTurn(request)
  if (!clean) await read('search_web', 'A page.')
  return { ...made, run, read, verdict }
}
