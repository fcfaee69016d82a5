#!/usr/bin/env bash
# The scaling experiment on one whole node. From the project's root, on a login node:
#
#     scripts/build
#     sbatch --partition=NAME perf/scaling.sbatch [OPTION OF perf/sweep]...
#     perf/sweep --redraw -o build/sweep-JOB/compact      (and .../spread)
#
# The job neither builds nor draws, since compute nodes often cannot install anything.
#
#SBATCH --job-name=isomt-scaling
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=64
#SBATCH --exclusive
#SBATCH --hint=nomultithread
#SBATCH --time=02:00:00
#SBATCH --output=build/sweep-%j.log
set -euo pipefail

cd "${SLURM_SUBMIT_DIR:?submit this file with sbatch, from the root of the project}"
export ISOMT_PROGRAMS=${ISOMT_PROGRAMS:-$PWD/build/apps}
# The programs pin their own workers, and a site's defaults could cap or move them.
unset OMP_PROC_BIND OMP_PLACES OMP_THREAD_LIMIT OMP_DYNAMIC GOMP_CPU_AFFINITY

"$ISOMT_PROGRAMS/csidh_mt" topology

# compact fills one socket before the next; spread uses both from two threads on.
for pin in compact spread; do
    perf/sweep --no-figures --tune --pin "$pin" -o "build/sweep-$SLURM_JOB_ID/$pin" \
        --sets csidh-512,csidh-1024,bsidh-p253 --bsidh keygen_a,derive_a \
        --threads 1,2,4,8,16,24,32,48,64 --runs 51 "$@"
done
