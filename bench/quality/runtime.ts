// Lets the library find the ONNX runtime where `npm run test:models` installs it.
import { register } from 'node:module'

const parentURL = new URL('../../test/real/', import.meta.url).href
const hook = `export const resolve = (name, context, next) =>
  next(name, name === '@huggingface/transformers' ? { ...context, parentURL: ${JSON.stringify(parentURL)} } : context)`

register(`data:text/javascript,${encodeURIComponent(hook)}`)
