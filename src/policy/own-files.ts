// The names of a policy's file, and of the files that are kept beside it and protected as it is.

export const POLICY_FILE_NAMES = ['doorward.yaml', 'doorward.yml', 'doorward.json']

const companionFile = (policyFile: string, kind: string): string =>
  `${policyFile.replace(/\.(?:ya?ml|json)$/, '')}.${kind}.json`

export const lockOf = (policyFile: string): string => companionFile(policyFile, 'lock')
export const attestationsOf = (policyFile: string): string => companionFile(policyFile, 'checklist')

/** One person's additions to a policy that a team shares. */
export const additionsOf = (policyFile: string): string => `${policyFile.replace(/\.(?:ya?ml|json)$/, '')}.local.yaml`

export const ownFilesOf = (policyFile: string): string[] => [
  policyFile,
  additionsOf(policyFile),
  lockOf(policyFile),
  attestationsOf(policyFile),
]
