# shellcheck shell=bash disable=SC2034
# The Debian packages that each job needs, and how they get installed.

build_packages=(gcc g++ cmake ninja-build pkg-config libbenchmark-dev libglib2.0-dev libjansson-dev
    libcsv-dev nettle-dev libdw-dev libelf-dev binutils libtbb-dev gnuplot-nox file dpkg-dev)
peer_packages=(clang libomp-dev libuv1-dev libpthreadpool-dev cargo librust-rayon-dev)
test_packages=(libcmocka-dev python3 python3-scipy libbenchmark-tools clang libclang-rt-dev git patch
    gdb parallel locales chromium fonts-liberation)
lint_packages=(clang clang-format clang-tidy shellcheck git)

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt. If a step fails, install what matches these Debian packages: $*" >&2
        return
    fi
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    for package in "$@"; do
        # Ubuntu has Chromium under another name.
        [[ $package == chromium ]] && command -v chromium-browser >/dev/null && continue
        # One gnuplot serves as well as another, and they conflict.
        [[ $package == gnuplot-nox ]] && command -v gnuplot >/dev/null && continue
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            exit 3
        fi
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing: ${missing[*]}" >&2
    "${apt[@]}" update >&2 || echo "The package lists could not all be updated; trying those at hand." >&2
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null || exit 3
}
