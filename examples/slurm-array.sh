#!/usr/bin/env bash
# sbatch --array=0-(N - 1) slurm-array.sh REQUESTS
# Task i answers the i-th of N runs of whole lines, in answers.0000i.
#SBATCH --cpus-per-task=2
set -euo pipefail
umask 077 # answers are shared keys

# batch takes the cores that Slurm gives the task.
split --number="l/$((SLURM_ARRAY_TASK_ID + 1))/$SLURM_ARRAY_TASK_COUNT" "$1" |
    csidh_mt batch >"$(printf 'answers.%05d' "$SLURM_ARRAY_TASK_ID")"
