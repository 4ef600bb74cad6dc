import { normalize } from '../../src/base/vectors.ts'
import { hashOf, wordsOf } from '../../src/route/classifier/features.ts'

const SYNONYMS = {
  shipment: 'parcel',
  package: 'parcel',
  reimbursement: 'refund',
  passcode: 'password',
  unlock: 'lock',
}
const IGNORED = new Set('a an the my i is me to do how what and of it not dont can for'.split(' '))

/**
 * An embedder small enough for any test run: a bag of words that knows a few synonyms and, like a real one, hardly
 * sees a negation. `texts` lists all that it was given. Real weights are tested in test/real.
 */
export function toyEmbedder(seed = '') {
  const texts = []
  const vectorOf = (text) => {
    const vector = new Float32Array(256)
    for (const word of wordsOf(text))
      vector[hashOf(seed + (SYNONYMS[word] ?? word)) >>> 24] += IGNORED.has(word) ? 0.1 : 1
    return normalize(vector)
  }
  const embed = async (given) => {
    texts.push(...given)
    return given.map(vectorOf)
  }
  return Object.assign(embed, { texts })
}
