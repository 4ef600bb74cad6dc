import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { storedTensors, WEIGHTS } from '../../src/models/local/onnx.ts'
import { scratch } from '../policy/helpers.ts'

const indexWith = (data_offsets) => JSON.stringify({ a: { dtype: 'F32', shape: [2], data_offsets } })

function fileOf(index) {
  const size = Buffer.alloc(8)
  size.writeBigUInt64LE(BigInt(index.length))
  return Buffer.concat([size, Buffer.from(index), Buffer.alloc(8)])
}

test('a file that is cut short anywhere, or whose index is wrong, is called damaged', async () => {
  const folder = scratch({})
  const read = (bytes) => {
    writeFileSync(join(folder, WEIGHTS), bytes)
    return storedTensors(folder)
  }
  const whole = fileOf(indexWith([0, 8]))
  expect((await read(whole)).get('a')).toEqual({ dtype: 'F32', shape: [2], offset: whole.length - 8, length: 8 })
  const cut = Array.from({ length: whole.length - 1 }, (_, at) => whole.subarray(0, at + 1))
  const wrong = ['null', '{', indexWith(undefined), indexWith([-8, 0]), indexWith([8, 0])].map(fileOf)
  for (const bytes of [...cut, ...wrong]) await expect(read(bytes)).rejects.toThrow('cut short or damaged')
})
