// Git and GitHub's command line.

// The long spelling comes first, because a refspec such as `+main` is read as it.
const FORCE = '--force|-f!'
const HISTORY = `-* --output=write! --ext-diff! -S=text -G=text -L=read -n=text --grep=text --author=text --since=text
  --until=text --format=text --pretty --date=text --oneline --stat --cached --staged --name-only -p`
const MESSAGE = '-m|--message=text -F|--file=read'
const MERGING = '--no-verify! -s|--strategy=text! --abort! --skip!'
const GH_READING = `--json=text -q|--jq=jq -L|--limit=text -s|--state=text -c|--comments --log --log-failed
  -l|--label=text --assignee=text -A|--author=text -b|--branch=text --name-only -R|--repo=repo -S|--search=text
  -B|--base=text -H|--head=text -w|--workflow=text --status=text --job=text --commit=text --event=text --color=text --patch
  --watch --required --exit-status --interval=text --draft --template=text none`
const GH = `-* -R|--repo=text! -q|--jq=jq --json=text -t|--title=text -b|--body=text -F|--body-file=read -B|--base=text
  -H|--head=text -l|--label=text --draft --fill --admin! --delete-branch|-d! --delete-last! --approve|-a!`

export const GIT = {
  git: '-C=folder -P|--no-pager --no-optional-locks -c=text! --git-dir=text! --work-tree=text! --exec-path!',
  gh: GH,
}

export const EVERYDAY_GIT = {
  'git status,ls-files,ls-tree,check-ignore,rev-parse,describe,merge-base,show-ref,count-objects,version,name-rev':
    '-* list',
  'git log,show,diff,shortlog,rev-list,diff-tree,diff-index,whatchanged,show-branch,range-diff,cherry,reflog,cat-file,for-each-ref':
    HISTORY,
  'git blame': '-* -L=text --contents=read',
  'git grep': '-* -e=text+ -f=read+ -A=text -B=text -C=text -O|--open-files-in-pager! text search',
  'git add': `-* ${FORCE} -e|--edit! --pathspec-from-file=read!`,
  'git commit': `-* ${MESSAGE} -a|--all -q -s --amend --author=text -n|--no-verify! -t|--template=read`,
  'git branch': `-a|--all -r|--remotes -v|--verbose -l|--list --show-current --contains --merged --no-merged -m|--move
    --sort=text --format=text -u|--set-upstream-to=text -d|--delete -D! -M! ${FORCE} text`,
  'git switch': `-c|--create=text -d|--detach -t|--track -q -C|--force-create=text! --discard-changes! ${FORCE} text`,
  'git checkout': `-b=text -t|--track -q --detach -B=text! ${FORCE} --! branch none`,
  'git reset': '--soft --mixed -q --hard! --merge! --keep! list',
  'git stash': '-m|--message=text -u|--include-untracked! -k|--keep-index -q none',
  'git stash push,save': '-m|--message=text -u|--include-untracked! -k|--keep-index -q --staged write',
  'git stash pop,apply': '--index -q text',
  'git stash list,show': HISTORY,
  'git tag': `${MESSAGE} -a -l|--list -n --sort=text --contains --points-at -d|--delete! ${FORCE} text`,
  'git merge,cherry-pick,revert': `-m=text --no-ff --ff-only --no-edit --squash -n|--no-commit --continue ${MERGING} text`,
  'git mv': '-v -k remove into',
  'git init': '-q -b|--initial-branch=text write',
  'git symbolic-ref': '--short -q text none',
  'git remote': '-v|--verbose none',
  'git remote get-url': 'text',
  'git config': '--get --get-all --get-regexp -l|--list --local --global --show-origin text none',
  'git worktree add': `-b=text -d|--detach -q --track -B=text! ${FORCE} write text`,
  'git fsck': '--full --no-dangling --dangling --unreachable --no-reflogs --connectivity-only text',
  'git verify-pack': '-v -s read',
  'git worktree list': '--porcelain none',
  'git submodule status': '--recursive list',
  'gh pr,issue,run,release,repo,workflow list,view,status,diff,checks': GH_READING,
  'gh pr,issue,run,release,workflow view,diff,checks': 'revision',
  'gh repo view': 'repo',
  'gh run watch': `${GH_READING} number`,
  'gh label list': GH_READING,
  'gh search issues,prs,repos,code,commits': `${GH_READING} --owner=text --language=text text`,
  'gh auth status': 'none',
}

export const RISKY_GIT = {
  'git restore': '-S|--staged -s|--source=text -W|--worktree! write',
  'git clean': '-n|--dry-run -f|--force -d -x -X -q -e|--exclude=text! list',
  'git rm': `--cached -r -q ${FORCE} list`,
  'git stash drop,clear': '-q text',
  'git reflog expire,delete,drop': '-* text',
  'git config edit,set,unset': '-* text',
  'git rebase': `-* -x|--exec=code! ${MERGING} text`,
  'git apply,am,gc,prune,filter-branch,filter-repo,update-ref': '-*',
  'git worktree remove': `-* ${FORCE} remove`,
  'git submodule foreach': '--recursive code',
  'git bisect run': 'command',
  'gh auth,secret': '-*',
  'gh repo,release delete': GH,
}

export const SENDING_GIT = {
  'git push': `-u|--set-upstream -q|--quiet -v|--verbose -n|--dry-run --tags! --follow-tags --all|--branches! ${FORCE} --delete|-d!
    --force-with-lease! --mirror! --prune! --no-verify! refspec`,
  'git fetch,pull,ls-remote': `-q|--quiet -v --all -p|--prune -t|--tags --heads --depth=text --unshallow -r|--rebase
    --no-tags --no-rebase --ff-only --no-edit --autostash ${FORCE} refspec`,
  'git clone': '-q --depth=text -b|--branch=text --single-branch read write',
  'gh api': `-X|--method=text -f|--raw-field=text -F|--field=data --input=read -H|--header=data -q|--jq=jq -t|--template=text
    --paginate --slurp -i|--include --silent --cache=text --hostname=text! url`,
  'gh pr,issue,release,gist,repo create,comment,edit,merge,close,review,upload': GH,
  'gh pr,issue create': 'none',
}
