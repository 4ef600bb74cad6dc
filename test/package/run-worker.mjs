// Runs worker.js in workerd, beside the built package that the argument names.
import { execFileSync } from 'node:child_process'
import { copyFileSync, readdirSync, writeFileSync } from 'node:fs'
import workerd from 'workerd'

const cwd = process.argv[2]
copyFileSync(new URL('worker.js', import.meta.url), `${cwd}/worker.js`)
const built = readdirSync(`${cwd}/dist`).filter((name) => name.endsWith('.js'))
const modules = ['worker.js', ...built.map((name) => `dist/${name}`)].map(
  (name) => `(name = "${name}", esModule = embed "${name}")`,
)
writeFileSync(
  `${cwd}/worker.capnp`,
  `using Workerd = import "/workerd/workerd.capnp";
  const config :Workerd.Config = (
    services = [(name = "main", worker = (modules = [${modules}], compatibilityDate = "2025-01-01"))]
  );`,
)
execFileSync(workerd.default, ['test', 'worker.capnp'], { cwd, stdio: 'inherit' })
