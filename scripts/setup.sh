# shellcheck shell=bash
# Sourced by the scripts: moves to the project's root, and installs Debian or Ubuntu packages.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 3

# Each need is PACKAGE@PROBE. The probe is a command, pc:MODULE, py:MODULE or deb:PACKAGE.
BUILD_NEEDS=(gcc@cc make@make cmake@cmake pkg-config@pkg-config libhwloc-dev@pc:hwloc
    libssl-dev@pc:libcrypto libjansson-dev@pc:jansson libjemalloc-dev@pc:jemalloc)
TEST_NEEDS=("${BUILD_NEEDS[@]}" g++@c++ python3@python3 valgrind@valgrind libgtest-dev@pc:gtest
    libgmp-dev@pc:gmpxx libbenchmark-dev@pc:benchmark qemu-user@qemu-x86_64 strace@strace)
# shellcheck disable=SC2034 # for the scripts that source this
CLANG_NEEDS=("${TEST_NEEDS[@]}" clang@clang llvm@llvm-symbolizer libomp-dev@deb:libomp-dev
    libclang-rt-dev@deb:libclang-rt-dev libzydis-dev@deb:libzydis-dev)

is_present() {
    case $1 in
    pc:*) pkg-config --exists "${1#pc:}" 2>/dev/null ;;
    py:*) python3 -c "import ${1#py:}" 2>/dev/null ;;
    deb:*) [[ $(dpkg-query -W -f '${db:Status-Status}' "${1#deb:}" 2>/dev/null) == installed ]] ;;
    *) command -v "$1" >/dev/null ;;
    esac
}

# Installs what is missing of the given needs, or names it and stops.
install_missing() {
    local need missing=() as_root=()
    for need in "$@"; do
        is_present "${need#*@}" || missing+=("${need%%@*}")
    done
    ((${#missing[@]} > 0)) || return 0

    if ((EUID != 0)); then
        as_root=(sudo)
        [[ -t 0 ]] || as_root+=(-n)
    fi
    if ! is_present apt-get || ! "${as_root[@]}" true 2>/dev/null; then
        echo "These packages are missing, and cannot be installed from here: ${missing[*]}" >&2
        echo "Install them (the names are Debian's), and run this again." >&2
        exit 1
    fi
    echo "Installing: ${missing[*]}" >&2
    "${as_root[@]}" apt-get -qq update >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -y --no-install-recommends install libc6-dev "${missing[@]}" >&2
}

# build_in DIRECTORY [CMAKE OPTION]...
build_in() {
    cmake -B "$1" --log-level=WARNING "${@:2}" >/dev/null
    cmake --build "$1" --parallel "$(nproc)" | { grep --line-buffered 'Linking.*executable' || true; } >&2
}

# build/address, which the sanitizers' tests and the fuzzers share.
configure_sanitized() {
    CC=clang CXX=clang++ cmake -B build/address --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_C_FLAGS_RELEASE="-O2 -gline-tables-only" \
        -DCMAKE_CXX_FLAGS_RELEASE=-gline-tables-only -DISOMT_BUILD_TESTS=ON -DISOMT_WERROR=ON \
        -DISOMT_SANITIZE=address,undefined -DISOMT_FUZZ=ON >/dev/null
}

# build_checks DIRECTORY COMPILER FLAGS "TARGET..." [CMAKE OPTION]...: the library and tests in C.
build_checks() {
    CC=$2 cmake -B "$1" --log-level=WARNING -DCMAKE_BUILD_TYPE=Release -DISOMT_WERROR=ON \
        -DCMAKE_C_FLAGS_RELEASE="$3 -DNDEBUG" -DISOMT_BUILD_CHECKS=ON -DISOMT_BUILD_PROGRAMS=OFF \
        -DISOMT_INSTALL=OFF "${@:5}" >/dev/null
    # shellcheck disable=SC2086 # a list
    cmake --build "$1" --parallel "$(nproc)" --target $4 >/dev/null
}

# test_in DIRECTORY [CTEST OPTION]...
test_in() {
    ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"
}
