// Writes an ONNX graph whose weights stay in a safetensors file. The field numbers are those of onnx.proto.
import { open } from 'node:fs/promises'
import { join } from 'node:path'

export const WEIGHTS = 'model.safetensors'
/** The format's own limit on its index. */
const LONGEST_INDEX = 100_000_000
const ELEMENT = { float: 1, int64: 7 }
const ATTRIBUTE = { float: 1, int: 2, ints: 7 }
const IR_VERSION = 9
const OPSET = 20

export interface StoredTensor {
  readonly dtype: string
  readonly shape: readonly number[]
  readonly offset: number
  readonly length: number
}

type IndexEntry = { dtype: string; shape: number[]; data_offsets: [number, number] }

/** Gives nothing if the index cannot be read, or if a tensor does not lie between `start` and the end of the file. */
function tensorsIn(indexText: string, start: number, fileSize: number): Map<string, StoredTensor> | undefined {
  const tensors = new Map<string, StoredTensor>()
  try {
    const { __metadata__, ...index } = JSON.parse(indexText)
    for (const [name, { dtype, shape, data_offsets }] of Object.entries<IndexEntry>(index)) {
      const [from, to] = data_offsets
      if (!(from >= 0 && from <= to && start + to <= fileSize)) return undefined
      tensors.set(name, { dtype, shape, offset: start + from, length: to - from })
    }
  } catch {
    return undefined
  }
  return tensors
}

/** Where each tensor lies in the folder's safetensors file. */
export async function storedTensors(folder: string): Promise<Map<string, StoredTensor>> {
  const file = await open(join(folder, WEIGHTS))
  try {
    const read = async (length: number, at: number): Promise<Buffer> =>
      (await file.read(Buffer.alloc(length), 0, length, at)).buffer
    const size = Number((await read(8, 0)).readBigUInt64LE())
    if (size === 0 || size > LONGEST_INDEX)
      throw new Error(`Its ${WEIGHTS} holds no weights. If it came through Git, run: git lfs pull`)
    const { size: fileSize } = await file.stat()
    const tensors = 8 + size <= fileSize && tensorsIn((await read(size, 8)).toString(), 8 + size, fileSize)
    if (!tensors) throw new Error(`Its ${WEIGHTS} is cut short or damaged. Copy or download it again.`)
    return tensors
  } finally {
    await file.close()
  }
}

function varint(value: number): Buffer {
  const bytes: number[] = []
  let rest = BigInt.asUintN(64, BigInt(value))
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128)
  return Buffer.from([...bytes, Number(rest)])
}

/** One protobuf field: a whole number, a text, or a message made of the given fields. */
function field(number: number, value: number | string | readonly Uint8Array[]): Buffer {
  if (typeof value === 'number') return Buffer.concat([varint(number * 8), varint(value)])
  const body = typeof value === 'string' ? Buffer.from(value) : Buffer.concat(value)
  return Buffer.concat([varint(number * 8 + 2), varint(body.length), body])
}

const repeated = (number: number, values: readonly (number | string)[]): Buffer[] =>
  values.map((value) => field(number, value))

const floatBytes = (value: number): Buffer => Buffer.from(Float32Array.of(value).buffer)

/** A number with a fraction is written as a float, and any other as an integer. */
type Attribute = number | readonly number[]

function attribute(name: string, value: Attribute): Buffer {
  if (typeof value !== 'number') return field(5, [field(1, name), field(20, ATTRIBUTE.ints), ...repeated(8, value)])
  if (Number.isInteger(value)) return field(5, [field(1, name), field(20, ATTRIBUTE.int), field(3, value)])
  return field(5, [field(1, name), field(20, ATTRIBUTE.float), varint(2 * 8 + 5), floatBytes(value)])
}

/** The name and type of an input or output, whose sizes are left open. */
function signature(name: string, element: number, axes: readonly string[]): Buffer[] {
  const shape = axes.map((axis) => field(1, [field(2, axis)]))
  return [field(1, name), field(2, [field(1, [field(1, element), field(2, shape)])])]
}

/** Each method adds to the graph, and gives the name of the value that it made. */
export class OnnxGraph {
  readonly #fields: Buffer[] = [field(2, 'encoder')]

  #constant(element: number, shape: readonly number[], data: readonly Buffer[]): string {
    const name = `constant${this.#fields.length}`
    this.#fields.push(field(5, [...repeated(1, shape), field(2, element), field(8, name), ...data]))
    return name
  }

  input(name: string, axes: readonly string[]): string {
    this.#fields.push(field(11, signature(name, ELEMENT.int64, axes)))
    return name
  }

  output(name: string, value: string, axes: readonly string[]): void {
    this.#fields.push(field(1, [field(1, value), field(2, name), field(4, 'Identity')]))
    this.#fields.push(field(12, signature(name, ELEMENT.float, axes)))
  }

  node(operator: string, inputs: readonly string[], attributes: Readonly<Record<string, Attribute>> = {}): string {
    const name = `value${this.#fields.length}`
    const settings = Object.entries(attributes).map(([key, value]) => attribute(key, value))
    this.#fields.push(field(1, [...repeated(1, inputs), field(2, name), field(4, operator), ...settings]))
    return name
  }

  integers(values: readonly number[], shape: readonly number[] = [values.length]): string {
    return this.#constant(ELEMENT.int64, shape, [field(9, [Buffer.from(BigInt64Array.from(values, BigInt).buffer)])])
  }

  /** A tensor of 32-bit floats, which the runtime reads from the safetensors file. */
  weights({ shape, offset, length }: StoredTensor): string {
    const place = Object.entries({ location: WEIGHTS, offset, length }).map(([key, value]) =>
      field(13, [field(1, key), field(2, String(value))]),
    )
    return this.#constant(ELEMENT.float, shape, [...place, field(14, 1)])
  }

  bytes(): Buffer {
    return Buffer.concat([field(1, IR_VERSION), field(8, [field(2, OPSET)]), field(7, this.#fields)])
  }
}
