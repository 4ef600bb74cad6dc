// The values of `format`.
// Each expression is anchored and either has one way to read a text or sees only a short one, so none backtracks far.
type Format = (text: string) => boolean

function shaped(shape: RegExp, longest = Infinity): Format {
  return (text) => text.length <= longest && shape.test(text)
}

function date(text: string): boolean {
  const time = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : Number.NaN
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(text)
}

const time = shaped(/^(?:[01]\d|2[0-3]):[0-5]\d:(?:[0-5]\d|60)(?:\.\d+)?(?:z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/i)
const hostname = shaped(/^(?!-)[a-z\d-]{1,63}(?<!-)(?:\.(?!-)[a-z\d-]{1,63}(?<!-))*\.?$/i, 253)
const mailbox = shaped(/^[\w!#$%&'*+/=?^`{|}~-]+(?:\.[\w!#$%&'*+/=?^`{|}~-]+)*@[^@.]+\.[^@]*[^@.]$/, 254)
const iriReference: Format = (text) => !/[\p{Cc}\s"<>\\^`{|}]|%(?![\da-f]{2})/iu.test(text)
const uriReference: Format = (text) => iriReference(text) && !/[^!-~]/.test(text)
const iri: Format = (text) => iriReference(text) && URL.canParse(text)
const base64: Format = (text) => text.length % 4 === 0 && /^[a-z\d+/]*={0,2}$/i.test(text)
const uuid = shaped(/^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i)

const dateTime: Format = (text) => date(text.slice(0, 10)) && /[t ]/i.test(text.charAt(10)) && time(text.slice(11))

/** Schemas made from Protocol Buffers carry 64-bit integers as strings. */
const wide =
  (fit: (bits: number, value: bigint) => bigint): Format =>
  (text) =>
    /^-?\d{1,20}$/.test(text) && fit(64, BigInt(text)) === BigInt(text)

function regex(text: string): boolean {
  try {
    return text.length <= 10_000 && Boolean(new RegExp(text, 'u'))
  } catch {
    return false
  }
}

export const FORMATS: ReadonlyMap<string, Format> = new Map(
  Object.entries<Format>({
    date,
    time,
    'date-time': dateTime,
    'google-datetime': dateTime,
    duration: shaped(/^P(?:\d+W|(?!$)(?:\d+Y)?(?:\d+M)?(?:\d+D)?(?:T(?!$)(?:\d+H)?(?:\d+M)?(?:\d+(?:\.\d+)?S)?)?)$/),
    email: (text) => mailbox(text) && hostname(text.slice(text.indexOf('@') + 1)),
    hostname,
    ipv4: shaped(/^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?!$)|$)){4}$/, 15),
    ipv6: (text) => /^[\da-f:.]{2,45}$/i.test(text) && URL.canParse(`http://[${text}]`),
    uri: (text) => uriReference(text) && iri(text),
    'uri-reference': uriReference,
    url: iri,
    iri,
    'iri-reference': iriReference,
    uuid,
    uuid4: (text) => uuid(text) && text[14] === '4',
    'json-pointer': (text) => /^(?:\/|$)/.test(text) && !/~(?![01])/.test(text),
    regex,
    base64,
    byte: base64,
    int64: wide(BigInt.asIntN),
    uint64: wide(BigInt.asUintN),
  }),
)

/** Formats that say how to show or use a string, and that any string meets. */
export const HINTS: ReadonlySet<string> = new Set(
  'binary password path file-path directory-path text textarea markdown html enum'.split(' '),
)
