// Lets a model's worker find the runtime where `npm run test:models` installs it.
import { join } from 'node:path'

process.env.NODE_PATH ??= join(import.meta.dirname, '../../test/real/node_modules')
