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

# From conda-forge, as Debian's libxsmm has no unary kernels.
install_peers() {
    local conda packages=(libxsmm=2.0 onednn=3.13 openblas)
    [[ -d build/peers ]] && return
    conda=$(command -v micromamba mamba conda | head -n 1) || true
    [[ $conda ]] || die "the peers (${packages[*]}) come from conda-forge; install micromamba, mamba or conda"
    [[ $(uname -m) != x86_64 ]] || packages+=(sysroot_linux-64=2.39)
    "$conda" create -y -q -p "$PWD/build/peers" --override-channels -c conda-forge "${packages[@]}" ||
        { rm -rf build/peers; die "the peers could not be installed"; }
}
