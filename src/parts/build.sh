# shellcheck shell=bash disable=SC2154
# Installs a project's Python dependencies, in a sandbox of its base, from a copy of its lock files.
# scripts.c puts the recipe's variables first. The result is /run/share/venv.

set -u
venv=/run/share/venv
python=$venv/bin/python
base_has_them=75 # sandbox.c knows this exit status

export CRAFT_PROJECT_DIR=$PWD CRAFT_PART_SRC=$PWD CRAFT_PART_BUILD=$PWD
export SOURCE_DATE_EPOCH=315532800 PYTHONHASHSEED=0 GIT_TERMINAL_PROMPT=0
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_NO_INPUT=1 PIP_PROGRESS_BAR=off
export PIP_ROOT_USER_ACTION=ignore POETRY_VIRTUALENVS_CREATE=false
export UV_PROJECT_ENVIRONMENT=$venv UV_PYTHON=$python UV_PYTHON_DOWNLOADS=never
export UV_LINK_MODE=copy UV_NO_INSTALLER_METADATA=1
# A value is what it would be between double quotes, as in charmcraft.
for setting in "${environment[@]}"; do
    set +u
    eval "export ${setting%%=*}=\"${setting#*=}\"" || exit 1
    set -u
done

lacking() {
    for package; do
        [[ $(dpkg-query -Wf '${Status}' -- "$package" 2>/dev/null) == *' installed' ]] ||
            echo "$package"
    done
}

apt_install() {
    local apt=(apt-get -qqy -o APT::Sandbox::User=root -o Acquire::Languages=none)
    echo "Installing $*"
    "${apt[@]}" update &&
        DEBIAN_FRONTEND=noninteractive "${apt[@]}" install --no-install-recommends -- "$@" >/dev/null
}

# Runs the base's pip, or one from the index, with the Python that comes first.
pip_for() {
    if [[ ! -v pip ]]; then
        pip=$(python3 -c "$get_pip") || { apt_install python3-pip && pip=$(python3 -c "$get_pip"); } ||
            exit 1
    fi
    python3 "$pip" --python "$@"
}

install_tool() {
    [[ -x /tmp/tool/bin/$1 ]] ||
        { python3 -m venv --without-pip /tmp/tool &&
            pip_for /tmp/tool/bin/python install --quiet --no-compile "$@"; } || exit 1
}

pip_install() {
    pip_for "$python" install --no-compile ${wheels_only:+--only-binary=:all:} "$@"
}

install_with_pip() {
    local limits=("${constraints[@]/#/--constraint=}")
    local wanted=("${requirements[@]/#/--requirement=}" "${pydeps[@]}")

    # Apart, since one requirement with a hash makes pip demand hashes of all.
    ((${#packages[@]} == 0)) || pip_install "${limits[@]}" -- "${packages[@]}" || return
    ((${#wanted[@]} == 0)) || pip_install "${limits[@]}" ${strict:+--no-deps} "${wanted[@]}" || return
    [[ ! ${strict-} ]] || pip_for "$python" check
}

install_with_uv() {
    local uv=/run/tools/uv
    local chosen=(--frozen --no-dev --no-editable "${groups[@]/#/--group=}" "${extras[@]/#/--extra=}")

    [[ -x $uv ]] || { install_tool uv && uv=/tmp/tool/bin/uv; }
    # A lock holds each file's URL. Those on PyPI are to come from the user's mirror of it.
    if [[ ${UV_DEFAULT_INDEX-}${UV_INDEX_URL-}${no_index-} ]] &&
        grep -qF 'registry = "https://pypi.org/simple"' uv.lock; then
        local others
        mapfile -t others < <(sed -n 's/^source = { registry = "\(http.*\)" }.*/\1/p' uv.lock |
            grep -vxF https://pypi.org/simple | sort -u)
        "$uv" export --quiet "${chosen[@]}" --no-emit-project --output-file=/tmp/locked.txt &&
            "$uv" pip install --no-deps ${wheels_only:+--no-build} ${no_index:+--no-index} \
                "${others[@]/#/--index=}" --index-strategy=unsafe-first-match \
                --requirement=/tmp/locked.txt
    else
        "$uv" sync "${chosen[@]}" --no-install-project ${wheels_only:+--no-build}
    fi
}

install_with_poetry() {
    install_tool poetry poetry-plugin-export
    /tmp/tool/bin/poetry export --format=requirements.txt --output=/tmp/locked.txt \
        --with-credentials "${groups[@]/#/--with=}" "${export_args[@]}" || return
    # One a line. Directories and repositories have no hash, so pip must get them apart.
    sed -i -e ':a' -e '/\\$/{N;s/\\\n//;ba}' -e 's/^-e //' /tmp/locked.txt
    grep -E '^--|--hash=' /tmp/locked.txt >/tmp/hashed.txt
    grep -v -e --hash= /tmp/locked.txt >/tmp/unhashed.txt
    for file in /tmp/hashed.txt /tmp/unhashed.txt; do
        ! grep -q '^[^-]' "$file" ||
            pip_install --no-deps "${pip_args[@]}" --requirement="$file" || return
    done
    pip_for "$python" check
}

attempt() {
    python3 -m venv --clear --without-pip "$venv" || exit 1
    "install_with_$installer" 2>&1 | tee /tmp/attempt.log
    return "${PIPESTATUS[0]}"
}

# Wheels need no compiler and no build-packages, which take far longer to install than they do.
install() {
    local missing
    mapfile -t missing < <(lacking "${build_packages[@]}")
    if ((${#missing[@]})); then
        wheels_only=true attempt && return
        echo "Wheels alone will not do, so trying again with the build-packages"
        apt_install "${missing[@]}" || echo "Going on without ${missing[*]}"
    fi
    attempt && return
    mapfile -t missing < <(lacking build-essential python3-dev)
    ((${#missing[@]})) && grep -qE "Python\.h|(gcc|g\+\+|'cc|\`cc)[\`']" /tmp/attempt.log &&
        apt_install "${missing[@]}" && attempt
}

base_has_requirements() {
    local plan
    [[ $installer == pip ]] &&
        plan=$(PIP_FIND_LINKS='' PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install --dry-run \
            --no-index "${constraints[@]/#/--constraint=}" "${requirements[@]/#/--requirement=}" \
            -- "${packages[@]}" "${pydeps[@]}" 2>/dev/null) &&
        [[ $plan != *'Would install'* ]]
}

# The same lock must give the same files, wherever they are unpacked.
finish() {
    local site=("$venv"/lib/python3*/site-packages)
    local version=${site[0]#"$venv"/lib/python}

    rm -f "${site[0]}"/_virtualenv.{pth,py}
    if [[ $flat ]]; then
        mv "${site[0]}" "$venv.flat" && rm -r "$venv" && mv "$venv.flat" "$venv"
    else
        find "$venv" -mindepth 1 -maxdepth 1 \( -type f -o -type l \) -delete
        find "$venv/bin" -mindepth 1 \( -type l -o -iname 'activate*' \) -delete
        [[ ${keep_bins-} ]] || find "$venv/bin" -mindepth 1 -delete
        printf 'home = /usr/bin\ninclude-system-site-packages = false\nversion = %s\n' \
            "${version%/*}" >"$venv/pyvenv.cfg"
    fi || return
    find "$venv" -name __pycache__ -prune -exec rm -r {} +
    # By hash, since unpacking keeps no times. Some packages hold files that do not compile.
    python3 -m compileall -qq -d venv --invalidation-mode checked-hash "$venv"
    chown -hR 0:0 "$venv" && chmod -R u+rwX,go+rX,go-w,ug-s "$venv"
}

if ! command -v python3 >/dev/null; then
    echo "The base has no python3."
    exit 1
fi
[[ ${PIP_NO_INDEX-} =~ ^(1|[Tt]rue|yes|on)$ ]] && no_index=true
if install; then
    finish
elif base_has_requirements; then
    exit "$base_has_them"
else
    exit 1
fi
