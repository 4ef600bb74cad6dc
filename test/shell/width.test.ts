import fs from 'node:fs'
import { expect, test, vi } from 'vitest'
import { scratch } from '../policy/helpers.ts'
import { shellProject } from './helpers.ts'

const { shell } = shellProject()

// Each row: a rule, the commands that it covers, and those that it only seems to.
test.each([
  [
    'rm -rf dist',
    ['rm -fr ./dist/', 'cd src && rm -rf ../dist'],
    ['rm -rf dist src', 'cd src && rm -rf dist', 'rm -rf down/../dist'],
  ],
  ['rm -rf src/deep/*', ['rm -rf src/deep/a src/deep/b'], ['rm -rf src/deep/../app.ts', 'rm -rf src/deep/a a.txt']],
  ['npm install zod', ['npm i zod'], ['npm install zod other-package', 'npm install zod --registry=x', 'npm i zod -g']],
  ['npm install zod@*', ['npm i zod@4.1'], ['npm i zod@npm:other', 'npm i zod@https://example.com/x.tgz']],
  ['npm install', ['npm install'], ['npm install other-package']],
  ['npm run dev', ['npm run dev --silent'], ['npm run dev -- --host', 'npm run dev --host']],
  ['npm run dev *', ['npm run dev', 'npm run dev -- --port 1'], ['npm run devour']],
  ['teamtool sync', ['teamtool sync'], ['teamtool sync --prune', 'teamtool sync prod']],
  ['teamtool ""', ['teamtool'], ['teamtool sync', 'teamtool --prune']],
  [
    'curl http://localhost:*',
    ['curl -s http://localhost:3000', 'curl http://localhost:3000/a@b?c=d'],
    [
      'curl http://localhost:x@out.example/',
      'curl http://localhost:80@out.example/',
      "curl 'http://localhost:{1/,x@out.example}'",
      'curl http://localhost:1 http://out.example',
      'curl http://localhost:1 --url=http://out.example',
      'curl http://localhost:1 -xout.example',
      'curl http://localhost:1 --connect-to=::out.example:',
      'curl http://localhost:1 -X DELETE',
      'curl http://localhost:1 -d a=b',
    ],
  ],
  ['curl localhost:*', ['curl localhost:1/a'], ['curl localhost:x@out.example/']],
  [
    'curl https://*.example.com/*',
    ['curl https://a.b.example.com/x'],
    ['curl https://out.test/.example.com/', "curl 'https://out.test?.example.com/'"],
  ],
  ['curl https://example.com*', ['curl https://example.com/x'], ['curl https://example.com.out.test/']],
  [
    'curl https://example.com/a/*',
    ['curl https://example.com/a/b'],
    ['curl https://example.com/a/../b', 'curl https://example.com/a/%2e%2e/b'],
  ],
  [
    'gh api',
    ['gh api user', 'gh api -X GET search/code -f q=a'],
    ['gh api -X DELETE repos/a/b', 'gh api --method=delete repos/a/b', 'gh api repos/a/b/issues -f title=x'],
  ],
  [
    'gh api repos/a/b/issues/{number}/comments -X POST',
    ['gh api repos/a/b/issues/12/comments -f body="It works"'],
    [
      'gh api repos/a/b/issues/12/comments -X DELETE',
      'gh api repos/a/b/issues/x/comments -f a=b',
      'gh api repos/a/b/issues/1/comments -F body=@/etc/hosts',
    ],
  ],
  ['gh pr create', ['gh pr create --draft -t x -b y'], ['gh pr create -R other/repo']],
])('%s is no wider than it looks', (allow, covered, uncovered) => {
  const judge = shell({ allow: [allow, 'cd'] })
  for (const command of covered) expect(judge(command), command).toBe('allow')
  for (const command of uncovered) expect(judge(command), command).toBe('ask')
})

const onBranch = (branch, settings, config = '') =>
  shell({
    root: scratch({ '.git/HEAD': `ref: refs/heads/${branch}\n`, '.git/config': config }),
    preset: 'coding',
    ...settings,
  })

const TO_MAIN = [
  'origin main',
  'origin HEAD:main',
  'origin menu:refs/heads/main',
  'origin heads/main',
  'origin menu main',
]

test.each(['git push', 'git push origin', 'git push origin *', 'git push origin HEAD'])(
  '%s does not reach a protected branch',
  (allow) => {
    const [onMenu, onMain] = [onBranch('menu', { allow }), onBranch('main', { allow })]
    for (const words of ['', '-u origin HEAD', 'origin menu']) expect(onMenu(`git push ${words}`), words).toBe('allow')
    for (const words of [...TO_MAIN, '--all origin', "origin 'refs/heads/*'", 'origin :', 'https://example.com/x menu'])
      expect(onMenu(`git push ${words}`), words).toBe('ask')
    for (const words of ['', 'origin', 'origin @', 'origin "$(git branch --show-current)"'])
      expect(onMain(`git push ${words}`), words).toBe('ask')
    for (const push of ['git push', 'git push origin "$(git branch --show-current)"'])
      expect(onMenu(`git switch main && ${push}`)).toBe('ask')
    expect(onBranch('menu', { allow }, '[branch "menu"]\n\tmerge = refs/heads/main\n')('git push')).toBe('ask')
  },
)

test('a rule that names a branch holds however the push is spelt', () => {
  const [allowed, denied] = [
    onBranch('main', { allow: 'git push origin main' }),
    onBranch('main', { deny: 'git push origin main' }),
  ]
  for (const words of ['', 'origin HEAD', 'origin HEAD:main']) expect(allowed(`git push ${words}`), words).toBe('allow')
  for (const words of ['origin main other', 'origin +main', 'other main'])
    expect(allowed(`git push ${words}`), words).toBe('ask')
  for (const words of ['', 'origin +HEAD', ...TO_MAIN]) expect(denied(`git push ${words}`), words).toBe('deny')
})

test('protect chooses the branches', () => {
  const judge = onBranch('menu', { allow: 'git push origin', protect: ['release/*'] })
  const answers = ['main', 'release/1', 'HEAD:other'].map((branch) => judge(`git push origin ${branch}`))
  expect(answers).toEqual(['allow', 'ask', 'ask'])
})

test('a push is judged by where the settings of git send it', () => {
  const decideWith = (local, global, command) => {
    const home = scratch({ '.gitconfig': global, more: '[push]\n\tdefault = matching\n' })
    vi.stubEnv('GIT_CONFIG_GLOBAL', `${home}/.gitconfig`)
    const root = scratch({ '.git/HEAD': 'ref: refs/heads/menu\n', '.git/config': local })
    return shell({ root, allow: ['git push origin'] })(command)
  }
  const tracksMain = '[branch "menu"]\n\tmerge = refs/heads/main\n'
  for (const [local, global, command, decision] of [
    ['', '[push]\n\tdefault = current\n', 'git push', 'allow'],
    ['', '[Push]\n\tDefault = "matching" # as of old\n', 'git push', 'ask'],
    ['', '[include]\n\tpath = more\n', 'git push', 'ask'],
    ['', '[push]\n\tdefault = matching\n', 'git push origin menu', 'allow'],
    ['[push]\n\tdefault = simple\n', '[push]\n\tdefault = matching\n', 'git push', 'allow'],
    [tracksMain, '[push]\n\tdefault = upstream\n', 'git push origin menu', 'ask'],
    [tracksMain, '', 'git push origin menu', 'allow'],
    ['[remote "origin"]\n\tpush = HEAD:main\n\tpush = HEAD\n', '', 'git push', 'ask'],
    ['[remote "origin"]\n\tpush = HEAD\n', '', 'git push', 'allow'],
    ['[remote "origin"]\n\tpush = +HEAD\n', '', 'git push', 'ask'],
    ['[remote "origin"]\n\tpush = refs/heads/menu:refs/heads/main\n', '', 'git push origin menu', 'ask'],
    ['[remote "origin"]\n\tpush = refs/heads/*:refs/heads/*\n', '', 'git push', 'ask'],
    ['[remote "origin"]\n\tpush = refs/heads/*:refs/heads/*\n', '', 'git push origin menu', 'allow'],
    ['[remote "origin"]\n\tmirror\n', '', 'git push', 'ask'],
  ])
    expect(decideWith(local, global, command), `${local}${global}${command}`).toBe(decision)
})

test('a search reaches a secret file behind many others', () => {
  const root = scratch({ 'a/b/.env': 'TOKEN=abc\n' })
  const names = Array.from({ length: 21_000 }, (_, i) => ({ name: `${i}.ts`, isDirectory: () => false }))
  const { readdirSync } = fs
  const decideAmong = (others) => {
    vi.spyOn(fs, 'readdirSync').mockImplementation((folder, options) =>
      readdirSync(folder, options).concat(folder === `${root}/` ? others : []),
    )
    return ['grep -r TOKEN .', 'grep -r other .'].map((command) => shell({ root, preset: 'coding' })(command))
  }
  expect(decideAmong(names)).toEqual(['ask', 'allow'])
  // Past the limit, nothing is known of the rest.
  expect(decideAmong(Array(10).fill(names).flat())).toEqual(['ask', 'ask'])
  vi.restoreAllMocks()
})
