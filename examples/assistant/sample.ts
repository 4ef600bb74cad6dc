// Made-up files for the assistant to work on.
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { git } from './tools.ts'

const FILES = {
  'playlist.m3u': '#EXTM3U\nClair de lune.mp3\nAsturias.mp3\n',
  'todo.txt': 'Water the plants\nReturn the drill\n',
  'projects/garden/README.md': '# Garden\n',
  'projects/website/index.html': '<h1>Hello</h1>\n',
}

/** A scratch home with two repositories, a playlist and a to-do list. The caller removes it. */
export async function sampleHome(): Promise<string> {
  const home = await mkdtemp(join(tmpdir(), 'doorward-assistant-'))
  for (const [name, text] of Object.entries(FILES)) {
    await mkdir(dirname(join(home, name)), { recursive: true })
    await writeFile(join(home, name), text)
  }
  const author = ['-c', 'user.name=Sample', '-c', 'user.email=sample@example.com', '-c', 'commit.gpgsign=false']
  for (const project of ['garden', 'website']) {
    const folder = join(home, 'projects', project)
    await git(folder, 'init', '--initial-branch=main')
    await git(folder, 'add', '.')
    await git(folder, ...author, 'commit', '-m', `Start the ${project}`)
  }
  await writeFile(join(home, 'projects/website/draft.html'), '<h1>Soon</h1>\n')
  return home
}
