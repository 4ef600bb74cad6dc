// All that the assistant can do. Nothing here deletes, moves, publishes, opens a shell or reads a file by name.
import { execFile } from 'node:child_process'
import { existsSync, readdirSync } from 'node:fs'
import { mkdir, readFile, statfs } from 'node:fs/promises'
import os from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import type { Json, Tool } from 'doorward'

const gigabytes = (bytes: number): string => `${(bytes / 2 ** 30).toFixed(1)} GB`
const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || [])

export async function git(folder: string, ...words: string[]): Promise<string> {
  // Without these, even `git status` writes the index and starts a program that the repository names.
  const quiet = ['--no-optional-locks', '-c', 'core.fsmonitor=false']
  return (await promisify(execFile)('git', [...quiet, ...words], { cwd: folder })).stdout.trim()
}

export function projectsIn(home: string): string[] {
  const folder = join(home, 'projects')
  return existsSync(folder) ? readdirSync(folder).filter((name) => existsSync(join(folder, name, '.git'))) : []
}

export function toolsFor(home: string): Record<string, Tool> {
  const folderOf = (project: Json | undefined): string => join(home, 'projects', String(project))
  const entriesOf = async (name: string): Promise<string[]> => {
    const text = existsSync(join(home, name)) ? await readFile(join(home, name), 'utf8') : ''
    return linesOf(text).filter((line) => !line.startsWith('#'))
  }
  const counted = (names: string[]): Json => ({ count: names.length, names })

  return {
    get_time: { run: () => new Date().toTimeString().slice(0, 5) },
    get_date: { run: () => new Date().toLocaleDateString('sv') }, // Swedish dates are ISO dates, in local time
    get_time_zone: { run: () => Intl.DateTimeFormat().resolvedOptions().timeZone },
    get_memory: { run: () => ({ free: gigabytes(os.freemem()), total: gigabytes(os.totalmem()) }) },
    get_disk: {
      async run() {
        const { bavail, blocks, bsize } = await statfs(home)
        return { free: gigabytes(bavail * bsize), total: gigabytes(blocks * bsize) }
      },
    },
    get_uptime: { run: () => `${Math.floor(os.uptime() / 3600)} h ${Math.floor(os.uptime() / 60) % 60} min` },
    get_cpu: { run: () => ({ cores: os.availableParallelism(), architecture: os.arch() }) },
    get_system: { run: () => `${os.type()} ${os.release()}` },
    get_hostname: { run: () => os.hostname() },
    list_projects: { run: () => counted(projectsIn(home)) },
    list_playlist: { run: async () => counted(await entriesOf('playlist.m3u')) },
    list_todos: { run: async () => counted(await entriesOf('todo.txt')) },
    git_branch: { run: async ({ project }) => (await git(folderOf(project), 'branch', '--show-current')) || 'HEAD' },
    git_status: {
      run: async ({ project }) => ({ changed: linesOf(await git(folderOf(project), 'status', '--porcelain')).length }),
    },
    git_last_commit: { run: ({ project }) => git(folderOf(project), 'log', '-1', '--format=%s') },
    back_up: {
      async run({ project }) {
        const file = join('backups', `${project}-${Date.now()}.bundle`)
        await mkdir(join(home, 'backups'), { recursive: true })
        await git(folderOf(project), 'bundle', 'create', join(home, file), '--all')
        return file
      },
    },
  }
}
