// The names of a policy's file, and of the files that are kept beside it and protected as it is.

export const POLICY_FILE_NAMES = ['doorward.yaml', 'doorward.yml', 'doorward.json']

const companionFile = (policyFile: string, ending: string): string =>
  `${policyFile.replace(/\.(?:ya?ml|json)$/, '')}.${ending}`

export const lockOf = (policyFile: string): string => companionFile(policyFile, 'lock.json')
export const attestationsOf = (policyFile: string): string => companionFile(policyFile, 'checklist.json')

/** One person's additions to a policy that a team shares. */
export const additionsOf = (policyFile: string): string => companionFile(policyFile, 'local.yaml')

export const ownFilesOf = (policyFile: string): string[] => [
  policyFile,
  additionsOf(policyFile),
  lockOf(policyFile),
  attestationsOf(policyFile),
]
