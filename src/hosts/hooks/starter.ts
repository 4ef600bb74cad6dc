// The policy that `init --agent` writes.
import type { Host } from './host.ts'

const HEAD = `# What a coding agent may do here. Try it: doorward check SHELL '{"command": "git push -f"}'
version: 1

unlisted: ask # a tool or an argument that is not below
timeout: 1h # until the log gives up on a call's result
repeats: 1000 # agents poll, and run the same tests again and again
guards: { input: { refuse: never } } # code and docs often look like an injection: log it, and withhold nothing
retention: { results: 1h }

# Before the agent may stop, these must have passed since its last edit:
# finish:
#   run: [npm test]

tools:
`

const path = (more = ''): string => `path: { root: ., preset: coding${more} }`
const [EDIT, READ, LIST] = [path(), path(', access: read'), path(', access: list')]
const DELETE = path(', ask: "*"')
const OPTIONAL = 'optional: true'
/** A search's pattern for file names is judged as a path too, so that it cannot single out a secret file. */
const SEARCHED = `${READ}, ${OPTIONAL}`

/** A safe tool. The `free` arguments take any value, or none. */
function tool(name: string, ruled: Readonly<Record<string, string>>, free = ''): [string, string] {
  const args = [...Object.entries(ruled), ...(free ? free.split(' ') : []).map((arg) => [arg, OPTIONAL])]
  const lines = args.map(([arg, rule]) => `      ${arg}:${rule?.startsWith('\n') ? rule : ` { ${rule} }`}\n`)
  return [name, `  ${name}:\n    risk: safe\n    args:\n${lines.join('')}\n`]
}

const SHELL = {
  command: `
        shell:
          root: .
          preset: coding # reading, building, testing and everyday git pass; the rest asks
          # allow: [npm run dev]
          # deny: [git push --force]`,
}

/** A host's own notes, plans and questions. */
const bookkeeping = (names: string): [string, string][] =>
  names.split(/\s+/).map((name) => [name, `  ${name}: { risk: safe, unlisted: allow }\n`])

const FETCH = { url: 'url: "*"' }

const TOOLS: Readonly<Record<string, readonly (readonly [name: string, yaml: string])[]>> = {
  'claude-code': [
    tool('Bash', SHELL, 'description timeout run_in_background'),
    tool('Read', { file_path: READ }, 'offset limit pages allow_large'),
    tool('Edit', { file_path: EDIT }, 'old_string new_string replace_all'),
    tool('MultiEdit', { file_path: EDIT }, 'edits'),
    tool('Write', { file_path: EDIT }, 'content'),
    tool('NotebookEdit', { notebook_path: EDIT }, 'cell_id new_source cell_type edit_mode'),
    tool('Glob', { path: `${LIST}, ${OPTIONAL}` }, 'pattern'),
    tool(
      'Grep',
      { path: SEARCHED, glob: SEARCHED },
      'pattern type output_mode context head_limit offset multiline -A -B -C -i -n -o',
    ),
    tool('WebFetch', FETCH, 'prompt offset'),
    tool('LSP', { filePath: READ }, 'operation line character query'),
    ...['Agent', 'Task'].map((name) =>
      tool(name, {}, 'description prompt subagent_type model effort run_in_background name resume max_turns'),
    ),
    ...bookkeeping(`WebSearch ToolSearch Skill AskUserQuestion EnterPlanMode ExitPlanMode TodoWrite TaskCreate TaskGet
      TaskList TaskUpdate TaskOutput TaskStop BashOutput KillShell`),
  ],
  codex: [
    tool('Bash', SHELL, 'description timeout run_in_background'),
    tool('apply_patch', { write: `${EDIT}, ${OPTIONAL}`, delete: `${DELETE}, ${OPTIONAL}` }, 'patch'),
    tool('view_image', { path: READ }, 'detail'),
    ...bookkeeping('update_plan request_user_input tool_search spawn_agent wait_agent close_agent'),
  ],
  gemini: [
    tool('run_shell_command', SHELL, 'description dir_path is_background delay_ms'),
    tool('read_file', { file_path: READ }, 'start_line end_line'),
    tool('replace', { file_path: EDIT }, 'instruction old_string new_string allow_multiple'),
    tool('write_file', { file_path: EDIT }, 'content'),
    tool('list_directory', { dir_path: LIST }, 'ignore file_filtering_options'),
    tool(
      'glob',
      { dir_path: `${LIST}, ${OPTIONAL}` },
      'pattern case_sensitive respect_git_ignore respect_gemini_ignore',
    ),
    tool(
      'grep_search',
      { dir_path: SEARCHED, include_pattern: SEARCHED },
      'pattern exclude_pattern names_only case_sensitive fixed_strings context before after no_ignore max_matches_per_file total_max_matches',
    ),
    ['web_fetch', '  web_fetch: { risk: sensitive, args: { prompt: { is: text } } }\n'],
    ...bookkeeping(`google_web_search get_internal_docs activate_skill ask_user enter_plan_mode exit_plan_mode
      write_todos update_topic complete_task`),
  ],
  cursor: [
    tool('Shell', SHELL, 'description working_directory cwd timeout'),
    tool('Read', { file_path: READ }, 'offset limit'),
    tool('Write', { file_path: EDIT }, 'content'),
    tool('Delete', { file_path: DELETE }),
    tool('Grep', { file_path: SEARCHED, glob: SEARCHED }, 'pattern output_mode'),
    tool('WebFetch', FETCH),
    ...bookkeeping('WebSearch TodoWrite Task'),
  ],
}

/** The entries of a host's tools, but for those that are `listed` already. */
export const toolsFor = ({ name }: Host, listed: readonly string[] = []): string =>
  (TOOLS[name] ?? []).flatMap(([tool, yaml]) => (listed.includes(tool) ? [] : yaml)).join('')

export const starterFor = (host: Host): string => HEAD.replace('SHELL', host.shellTool) + toolsFor(host)
