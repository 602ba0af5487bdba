#!/bin/bash
# One shard of a dataset for each task of a Slurm array. The arguments are `synthgen render`'s:
#
#   sbatch --array=0-15 deploy/render.sbatch --config driver_200k --out /shared/drivers
#
# Add --gres=gpu:1 before the script's name for GPUs. To run some of 16 tasks again:
#
#   SHARDS=16 sbatch --array=3,7 deploy/render.sbatch ...
#
#SBATCH --job-name=synthgen
#SBATCH --output=synthgen-%A_%a.log
#SBATCH --open-mode=append
#SBATCH --cpus-per-task=16
#SBATCH --mem=72G
#SBATCH --time=12:00:00
#SBATCH --requeue
#SBATCH --signal=B:USR1@60
set -u

shard="${SLURM_ARRAY_TASK_ID:?Submit with --array=0-N}/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}"
synthgen render "$@" --shard "$shard" &
render=$!

# Near the time limit, stop and queue again. The bound is for a shot that never fits the limit.
out_of_time() {
    kill -TERM "$render"
    wait "$render"
    if [ "${SLURM_RESTART_COUNT:-0}" -lt 30 ]; then
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_${SLURM_ARRAY_TASK_ID}"
    fi
    exit 130
}
trap out_of_time USR1
wait "$render"
