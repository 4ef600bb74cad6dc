// Every code sample in the manual is run, compiled or loaded here. Two pages have suites of their own for what needs more:
// test/frameworks compiles the samples that import a framework, and test/cli/serve.test.ts runs the Python ones.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import ts from 'typescript'
import { parse as parseShell } from 'unbash'
import { expect, test } from 'vitest'
import { parse as parseYaml } from 'yaml'
import { loadPolicy } from '../../src/index.ts'
import { redteam } from '../../src/redteam/index.ts'
import { doorward, launch, scratch } from '../cli/run.ts'
import { PAGES, samplesOf } from './samples.ts'

// A tutorial's steps build on each other, so tutorials.test.ts follows them in order.
const SAMPLES = PAGES.filter((page) => !page.startsWith('docs/tutorials/')).flatMap(samplesOf)
const fileOf = ({ page, line }) => resolve(`test/docs/${page.replaceAll('/', '-')}-${line}.ts`)
const needsFramework = ({ page, lang }) => page === 'docs/guides/frameworks.md' && lang === 'ts'

let program: ts.Program | undefined
function compile() {
  const sources = new Map(SAMPLES.filter(({ lang }) => lang === 'ts').map((sample) => [fileOf(sample), sample.text]))
  const config = ts.readConfigFile('tsconfig.json', ts.sys.readFile).config
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, resolve('.'))
  // As `tsc --strict` has it in a user's project.
  const settings = { ...options, noUncheckedIndexedAccess: false, moduleDetection: ts.ModuleDetectionKind.Force }
  const host = ts.createCompilerHost(settings)
  host.readFile = (file) => sources.get(file) ?? ts.sys.readFile(file)
  return ts.createProgram([...sources.keys(), 'test/docs/given.d.ts'], settings, host)
}

function project(files) {
  const folder = scratch()
  mkdirSync(join(folder, 'node_modules'))
  symlinkSync(resolve('.'), join(folder, 'node_modules/doorward'))
  symlinkSync(resolve('node_modules/zod'), join(folder, 'node_modules/zod'))
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text)
  return folder
}

const helps = new Map()
function helpOf(command) {
  const key = command.join(' ')
  if (!helps.has(key)) helps.set(key, doorward([...command, '--help']))
  return helps.get(key).then(({ out }) => out)
}

/** Each simple command in a script, as its words. */
function commandsIn(node) {
  if (typeof node !== 'object' || node === null) return []
  if (node.type === 'Command') return [[node.name, ...node.suffix].flatMap((word) => word?.value ?? [])]
  return Object.values(node).flatMap(commandsIn)
}

/** These lines name the reader's files and servers, so they are checked against the help rather than run. */
async function checkCommands(script) {
  const tree = parseShell(script)
  expect(tree.errors ?? []).toEqual([])
  const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'))
  for (const all of commandsIn(tree)) {
    const [program, ...words] = all[0] === 'npx' ? all.slice(1) : all
    if (program === 'npm' && words[0] === 'run') expect(scripts).toHaveProperty([words[1]])
    if (program !== 'doorward') continue
    const own = words.slice(0, [...words, '--'].indexOf('--'))
    let help = await helpOf(own.slice(0, 1))
    expect(help).toContain(`Usage: doorward ${own[0]}`)
    if (help.split('Commands:')[1]?.includes(`\n  ${own[1]} `)) help = await helpOf(own.slice(0, 2))
    for (const flag of own.filter((word) => word.startsWith('--'))) expect(help).toMatch(new RegExp(`${flag}\\b`))
  }
}

const CHECKS = {
  async js({ text }) {
    const cwd = project({ 'sample.mjs': text })
    const { code, out, err } = await launch(process.execPath, ['sample.mjs'], { cwd }).done
    expect({ code, err }).toEqual({ code: 0, err: '' })
    const promised = [...text.matchAll(/^ *console\.log\(.*?\) +\/\/ (.*)$/gm)].map(([, line]) => line)
    expect(out.split('\n').filter((line) => promised.includes(line))).toEqual(promised)
  },

  ts(sample) {
    program ??= compile()
    const file = program.getSourceFile(fileOf(sample))
    const faults = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]
    expect(faults.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))).toEqual([])
    const { exports } = JSON.parse(readFileSync('package.json', 'utf8'))
    for (const [, path] of sample.text.matchAll(/from 'doorward(.*)'/g)) expect(exports).toHaveProperty([`.${path}`])
  },

  async yaml({ text }) {
    const sample = parseYaml(text)
    if (sample.jobs) {
      const steps = Object.values(sample.jobs).flatMap((job) => job.steps)
      return checkCommands(steps.map(({ run }) => run ?? '').join('\n'))
    }
    if (sample.cases) {
      const tools = { send_email: { risk: 'dangerous' }, get_object: { risk: 'safe', args: { path: {} } } }
      return expect(redteam({ policy: { version: 1, tools }, cases: sample })).resolves.toBeDefined()
    }
    const whole = sample.version ? text : `version: 1\n${sample.tools ? '' : 'tools: {}\n'}${text}`
    await expect(loadPolicy(join(project({ 'doorward.yaml': whole }), 'doorward.yaml'))).resolves.toBeDefined()
  },

  json: ({ text }) => expect(JSON.parse(text)).toBeTypeOf('object'),
  sh: ({ text }) => checkCommands(text),
  console: ({ text }) => checkCommands([...text.matchAll(/^\$ (.*)/gm)].map(([, line]) => line).join('\n')),
}

for (const sample of SAMPLES.filter((sample) => sample.lang in CHECKS && !needsFramework(sample)))
  test(`${sample.page}:${sample.line}`, () => CHECKS[sample.lang](sample))

test('no sample is in a language that nothing checks', () => {
  const unchecked = SAMPLES.filter(({ lang }) => !(lang in CHECKS) && lang !== 'text')
  expect(unchecked.filter(({ page, lang }) => !page.endsWith('/server.md') || lang !== 'python')).toEqual([])
})
