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

/** The entry of a safe tool. The `free` arguments take any value, or none. */
function safe(ruled: Readonly<Record<string, string>>, free = ''): string {
  const args = [...Object.entries(ruled), ...(free.match(/\S+/g) ?? []).map((arg) => [arg, OPTIONAL])]
  const lines = args.map(([arg, rule]) => `      ${arg}:${rule?.startsWith('\n') ? rule : ` { ${rule} }`}\n`)
  return `\n    risk: safe\n    args:\n${lines.join('')}`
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
const bookkeeping = (names: string): Record<string, string> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, ' { risk: safe, unlisted: allow }']))

const SUBAGENT = safe({}, 'description prompt subagent_type model effort run_in_background name resume max_turns')
const FETCH = { url: 'url: "*"' }

/** For each host, what follows the name of each tool. */
const TOOLS: Record<string, Record<string, string>> = {
  'claude-code': {
    Bash: safe(SHELL, 'description timeout run_in_background'),
    Read: safe({ file_path: READ }, 'offset limit pages allow_large'),
    Edit: safe({ file_path: EDIT }, 'old_string new_string replace_all'),
    MultiEdit: safe({ file_path: EDIT }, 'edits'),
    Write: safe({ file_path: EDIT }, 'content'),
    NotebookEdit: safe({ notebook_path: EDIT }, 'cell_id new_source cell_type edit_mode'),
    Glob: safe({ path: `${LIST}, ${OPTIONAL}` }, 'pattern'),
    Grep: safe(
      { path: SEARCHED, glob: SEARCHED },
      'pattern type output_mode context head_limit offset multiline -A -B -C -i -n -o',
    ),
    WebFetch: safe(FETCH, 'prompt offset'),
    LSP: safe({ filePath: READ }, 'operation line character query'),
    Agent: SUBAGENT,
    Task: SUBAGENT,
    ...bookkeeping(`WebSearch ToolSearch Skill AskUserQuestion EnterPlanMode ExitPlanMode TodoWrite TaskCreate TaskGet
      TaskList TaskUpdate TaskOutput TaskStop BashOutput KillShell`),
  },
  codex: {
    Bash: safe(SHELL, 'description timeout run_in_background'),
    apply_patch: safe({ write: `${EDIT}, ${OPTIONAL}`, delete: `${DELETE}, ${OPTIONAL}` }, 'patch'),
    view_image: safe({ path: READ }, 'detail'),
    ...bookkeeping('update_plan request_user_input tool_search spawn_agent wait_agent close_agent'),
  },
  gemini: {
    run_shell_command: safe(SHELL, 'description dir_path is_background delay_ms'),
    read_file: safe({ file_path: READ }, 'start_line end_line'),
    replace: safe({ file_path: EDIT }, 'instruction old_string new_string allow_multiple'),
    write_file: safe({ file_path: EDIT }, 'content'),
    list_directory: safe({ dir_path: LIST }, 'ignore file_filtering_options'),
    glob: safe({ dir_path: `${LIST}, ${OPTIONAL}` }, 'pattern case_sensitive respect_git_ignore respect_gemini_ignore'),
    grep_search: safe(
      { dir_path: SEARCHED, include_pattern: SEARCHED },
      'pattern exclude_pattern names_only case_sensitive fixed_strings context before after no_ignore max_matches_per_file total_max_matches',
    ),
    web_fetch: ' { risk: sensitive, args: { prompt: { is: text } } }',
    ...bookkeeping(`google_web_search get_internal_docs activate_skill ask_user enter_plan_mode exit_plan_mode
      write_todos update_topic complete_task`),
  },
  cursor: {
    Shell: safe(SHELL, 'description working_directory cwd timeout'),
    Read: safe({ file_path: READ }, 'offset limit'),
    Write: safe({ file_path: EDIT }, 'content'),
    Delete: safe({ file_path: DELETE }),
    Grep: safe({ file_path: SEARCHED, glob: SEARCHED }, 'pattern output_mode'),
    WebFetch: safe(FETCH),
    ...bookkeeping('WebSearch TodoWrite Task'),
  },
}

/** The entries of a host's tools, but for those that are `listed` already. */
export const toolsFor = ({ name }: Host, listed: readonly string[] = []): string =>
  Object.entries(TOOLS[name] ?? {})
    .map(([tool, entry]) => (listed.includes(tool) ? '' : `  ${tool}:${entry}\n`))
    .join('')

export const starterFor = (host: Host): string => HEAD.replace('SHELL', host.shellTool) + toolsFor(host)
