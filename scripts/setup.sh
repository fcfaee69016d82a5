# shellcheck shell=bash
# shellcheck disable=SC2034 # the variables are for the scripts that source this
# Sourced by the scripts: moves to the project's root, and installs Debian or Ubuntu packages.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 3

export CCACHE_DIR=${CCACHE_DIR:-$PWD/build/ccache} # for the builds that .ci/run gives to ccache

# Each need is PACKAGE@PROBE. The probe is a command, pc:MODULE, py:MODULE or deb:PACKAGE.
BUILD_NEEDS=(gcc@cc make@make cmake@cmake pkg-config@pkg-config libhwloc-dev@pc:hwloc
    libssl-dev@pc:libcrypto libjansson-dev@pc:jansson libjemalloc-dev@pc:jemalloc)
TEST_NEEDS=("${BUILD_NEEDS[@]}" g++@c++ python3@python3 valgrind@valgrind libgtest-dev@pc:gtest
    libgmp-dev@pc:gmpxx libbenchmark-dev@pc:benchmark qemu-user@qemu-x86_64 strace@strace
    ninja-build@ninja)
CLANG_NEEDS=("${TEST_NEEDS[@]}" clang@clang llvm@llvm-symbolizer libomp-dev@deb:libomp-dev
    libclang-rt-dev@deb:libclang-rt-dev libzydis-dev@deb:libzydis-dev)
LINT_NEEDS=("${CLANG_NEEDS[@]}" git@git clang-tidy@clang-tidy shellcheck@shellcheck
    python3-venv@py:ensurepip)

# Patterns for what the quick suite leaves out. Most repeat a test that it keeps, on a slower back
# end or set.
SLOW_TESTS=(
    'Vectors.Pass/portable_.*_[38]$' Vectors.Pass/csidh_{1792,4096}_{portable,adx}
    'Vectors.Pass/avx.*_[38]$' 'Vectors.Pass/secsidh_[689].*_avx' taint.avx.*footprints
    {EveryKey,EveryNumber,EveryKernel,EverySimba,PastAnyKeySpace}'.*'/{plain_,portable}
    At512Bits/plain_ Chains.AreAsShort apps.reproduce
    taint.adx_{real,variants} taint.portable_{calls,scalar,digits,worker} taint.plain_{4,28,lanes_simd}
)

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

# configure DIRECTORY [CMAKE OPTION]...: a new directory gets Ninja, if that is installed.
configure() {
    ! is_present ninja || local -x CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
    cmake -B "$1" --log-level=WARNING -DCMAKE_BUILD_TYPE=Release "${@:2}" >/dev/null
}

# compile DIRECTORY TARGET...: shows diagnostics, and each program as it is linked.
compile() {
    cmake --build "$1" --parallel "$(nproc)" --target "${@:2}" |
        sed -un '/^\[\|^ninja: no work/!p; /Linking.*executable/p' >&2
}

# skip_idle_backends [BACKEND]...: leaves out of later builds the back ends that are slow to compile,
# if this CPU cannot run them, and those that are named.
skip_idle_backends() {
    local skipped=("$@") IFS=';'
    grep -qw avx512f /proc/cpuinfo || skipped+=(avx512f)
    grep -qw avx512ifma /proc/cpuinfo || skipped+=(ifma)
    grep -qwE 'avx512ifma|avx_ifma' /proc/cpuinfo || skipped+=(avx_ifma)
    export ISOMT_SKIP_BACKENDS=${ISOMT_SKIP_BACKENDS:+$ISOMT_SKIP_BACKENDS;}${skipped[*]}
}

# build_sanitized TARGET: build/address, which the sanitizers' tests and the fuzzers share.
build_sanitized() {
    skip_idle_backends avx_ifma avx512f # whose source the plain lanes have, instrumented
    CC=clang CXX=clang++ configure build/address -DCMAKE_C_FLAGS_RELEASE="-O2 -gline-tables-only" \
        -DCMAKE_CXX_FLAGS_RELEASE=-gline-tables-only -DISOMT_BUILD_TESTS=ON -DISOMT_WERROR=ON \
        -DISOMT_SANITIZE=address,undefined -DISOMT_CHECK_CONTRACTS=ON -DISOMT_FUZZ=ON
    compile build/address "$1"
}

# build_checks DIRECTORY COMPILER FLAGS "TARGET..." [CMAKE OPTION]...: the library and tests in C.
build_checks() {
    skip_idle_backends
    CC=$2 configure "$1" -DISOMT_WERROR=ON -DCMAKE_C_FLAGS_RELEASE="$3 -DNDEBUG" \
        -DISOMT_BUILD_CHECKS=ON -DISOMT_BUILD_PROGRAMS=OFF -DISOMT_INSTALL=OFF "${@:5}"
    # shellcheck disable=SC2086 # a list
    compile "$1" $4
}

any_of() {
    local IFS='|'
    echo "$*"
}

# test_in DIRECTORY [CTEST OPTION]...
test_in() {
    ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"
}
