# The steps that run git in an agent's clone. clones.py runs them in the sandbox, and gives them
# variables. Files pass in and out through the folder $PRIVATE.
set -eu

# Drops whatever settings an agent has left, and the locks of one that was killed.
reset_settings() {
    [ ! -d .git ] || rm -f .git/config .git/index.lock .git/HEAD.lock
    git init --quiet --template= --object-format="$FORMAT"
    mkdir -p .git/info
}

take_pack() {
    [ ! -s "$PRIVATE/shallow" ] || cp "$PRIVATE/shallow" .git/shallow
    git index-pack --stdin <"$PRIVATE/in.pack" >/dev/null
}

# Checks out the target at $TIP. A remote is the clone itself, so that `workseal submit` works.
load() {
    reset_settings
    take_pack
    for operation in rebase am cherry-pick; do git "$operation" --quit 2>/dev/null || true; done
    git checkout --quiet --force --detach "$TIP"
    git clean --quiet --force --force -d
    git update-ref "refs/heads/$TARGET" "$TIP"
    if [ -n "$REMOTE" ]; then
        git remote add "$REMOTE" .
        git update-ref "refs/remotes/$REMOTE/$TARGET" "$TIP"
    fi
}

ignore_caches() {
    printf '%s\n' __pycache__/ .pytest_cache/ .mypy_cache/ .ruff_cache/ .venv/ node_modules/ \
        >>.git/info/exclude
}

# What `setup` made is not the agent's work.
ignore() {
    made=$(git -c core.quotePath=false ls-files --others --exclude-standard --directory)
    [ -z "$made" ] || printf '%s\n' "$made" | sed 's/[][*?\\]/\\&/g; s|^|/|' >>.git/info/exclude
    ignore_caches
}

# Checks out $BRANCH at $COMMIT, and merges the target into it. Exits 3 if the two conflict.
resume() {
    git checkout --quiet --force -B "$BRANCH" "$COMMIT"
    if ! git merge --quiet --no-edit -m "Merge $TARGET" "$TIP"; then
        git reset --quiet --hard "$COMMIT"
        exit 3
    fi
}

# Makes $COMMIT the HEAD, but checks out the files of $SAFE.
review() {
    git checkout --quiet --force --detach "$SAFE"
    git reset --quiet "$COMMIT"
}

# A new folder with a repository of its own would be committed as a link, without its files.
flatten() {
    git -c core.quotePath=false ls-files --others --exclude-standard | while IFS= read -r path; do
        case $path in */) rm -rf "./$path.git" ;; esac
    done
}

# Commits what the agent left, and packs its commits. `heads` lists its work, and then whatever it
# submitted itself.
save() {
    reset_settings
    flatten
    git add --all
    if [ -e .git/MERGE_HEAD ] || ! git diff --cached --quiet; then
        git commit --quiet --message="$MESSAGE"
    fi
    head=$(git rev-parse --verify HEAD)
    # It may have left its branch for the target, or for an older commit.
    if branch=$(git rev-parse --verify --quiet "refs/heads/$BRANCH"); then
        for later in "$TIP" "$branch"; do
            ! git merge-base --is-ancestor "$head" "$later" || head=$branch
        done
    fi
    echo "$head" >"$PRIVATE/heads"
    git for-each-ref --count=200 --format='%(objectname)' "$SUBMITTED" >>"$PRIVATE/heads"
    { cat "$PRIVATE/heads"; echo "^$TIP"; } |
        git pack-objects --quiet --revs --stdout >"$PRIVATE/out.pack"
}

# Gives the files a new .git, whose branch is at $COMMIT.
mend() {
    reset_settings
    take_pack
    git symbolic-ref HEAD "refs/heads/$BRANCH"
    git reset --quiet "$COMMIT"
    ignore_caches
}
