/** A tool's name without the server or namespace before it: `notes/read_file` and `mcp__notes__read_file` give `read_file`. */
export const withoutServer = (tool: string): string => tool.split(/__|[./]/).at(-1) ?? tool
