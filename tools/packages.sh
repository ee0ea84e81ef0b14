# Installs what tools/dev needs. Sourced by it.

need_packages() {
    local package missing=() sudo=()
    if ! command -v apt-get >/dev/null; then
        echo "This step needs your system's equivalents of these Debian packages: $*"
        return
    fi
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || sudo=(sudo)
    echo "Installing ${missing[*]}"
    # CI runs two commands at once, and apt refuses the second.
    flock /var/lib/apt "${sudo[@]}" apt-get update -qq
    flock /var/lib/apt "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# conda_install FOLDER PACKAGE...: installs those from conda-forge, unless the folder exists.
conda_install() {
    local conda
    [[ -d $1 ]] && return
    conda=$(command -v micromamba mamba conda | head -n 1) || true
    [[ $conda ]] || die "this takes ${*:2} from conda-forge; install micromamba, mamba or conda"
    "$conda" create -y -q -p "$1" --override-channels -c conda-forge "${@:2}" ||
        { rm -rf "$1"; die "${*:2} could not be installed"; }
}

# From conda-forge, as Debian's libxsmm has no unary kernels.
install_peers() {
    local packages=(libxsmm=2.0 onednn=3.13 openblas)
    [[ $(uname -m) != x86_64 ]] || packages+=(sysroot_linux-64=2.39)
    conda_install "$PWD/build/peers" "${packages[@]}"
}
