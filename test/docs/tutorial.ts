// Follows a tutorial as its reader does, in an empty folder where the packages are installed already.
// A block after "Save … as `NAME`:" is a file. A `console` block holds commands and lines that they must print, in order.
// A `text` block holds lines that a program which is still running must print. In those lines, … stands for any text.
import { once } from 'node:events'
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { dirname, join, resolve } from 'node:path'
import { marked } from 'marked'
import { expect, onTestFinished } from 'vitest'
import { CLI, launch, scratch } from '../cli/run.ts'

/** What the tutorials show in place of an approval's id. */
const SAMPLE_ID = '3f9a'
const PATIENCE = { timeout: 60_000, interval: 20 }

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

function patternOf(lines) {
  const escaped = lines.map((line) => line.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(SAMPLE_ID, ''))
  return new RegExp(escaped.map((line) => `^${line.replaceAll('…', '.*')}$`).join('[^]*?'), 'm')
}

/** `npx` is a script that skips npm's start-up, which would take longer than all the rest. */
function emptyProject() {
  const cwd = scratch()
  const bin = join(cwd, 'node_modules/.bin')
  mkdirSync(bin, { recursive: true })
  symlinkSync(resolve('.'), join(cwd, 'node_modules/doorward'))
  for (const name of ['mcp-server-filesystem', 'mcp-server-everything'])
    symlinkSync(resolve('node_modules/.bin', name), join(bin, name))
  writeFileSync(join(bin, 'npx'), `#!/bin/sh\nshift\nexec node '${CLI}' "$@"\n`, { mode: 0o755 })
  return { cwd, bin }
}

/** `python` is an interpreter that has the packages which the tutorial installs. */
export async function follow(page, python = process.execPath) {
  const { cwd, bin } = emptyProject()
  const env = { HOME: scratch(), PATH: [bin, dirname(python), process.env.PATH].join(':') }
  const [port, providerPort] = [await freePort(), await freePort()]
  const source = readFileSync(page, 'utf8')
    .replaceAll('7411', port)
    .replaceAll('7400', providerPort)
    .replace(/^\$ npx doorward serve/gm, `$& --port ${port}`)
  const started = []
  let exported = ''

  async function run(command, lines) {
    if (command.startsWith('export ')) {
      exported += `${command}\n`
      return
    }
    const isServer = command.includes('doorward serve')
    // The reader has stopped the earlier server with Ctrl-C.
    for (const earlier of started.filter((one) => isServer && one.isServer)) await earlier.stop()
    const id = started.map(({ printed }) => /\(([\da-f]{24})\)/.exec(printed)?.[1]).findLast(Boolean)
    const script = exported + command.replace(SAMPLE_ID, id).replace(/ &$/, '')
    const { child, done } = launch('sh', ['-c', script], { cwd, env })
    const program = { isServer, printed: '', stop }
    async function stop() {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid)
      await done
    }
    onTestFinished(stop)
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (program.printed += text))
    started.push(program)
    const mayKeepRunning = isServer || /^(?:node|python) /.test(command)
    if (!mayKeepRunning) expect((await done).code, `${command}\n${program.printed}`).toBe(0)
    await expect.poll(() => program.printed, mayKeepRunning ? PATIENCE : {}).toMatch(patternOf(lines))
  }

  let before = ''
  for (const { type, lang, text } of marked.lexer(source)) {
    if (type === 'paragraph') before = text
    if (type !== 'code') continue
    const file = /Save \w+ as `(.+)`:$/.exec(before)?.[1]
    if (file) writeFileSync(join(cwd, file), `${text}\n`)
    else if (lang === 'text')
      await expect
        .poll(() => started.map(({ printed }) => printed).join('\n'), PATIENCE)
        .toMatch(patternOf(text.split('\n')))
    else if (lang === 'console')
      for (const [command, ...lines] of text
        .split(/(?:^|\n)\$ /)
        .slice(1)
        .map((step) => step.split('\n')))
        await run(command, lines)
    else expect(text, 'Only the installation is left out').toMatch(/^npm init/)
  }
  return started.length
}
