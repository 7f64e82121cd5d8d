# snakemake --profile profiles/slurm
# Needs vuma's `slurm` extra. The settings in profiles/default apply too.
executor: slurm
jobs: 100
cores: 1 # the most that one Slurm job asks for
local-cores: 2 # for the trivial jobs that run where you start Snakemake
retries: 2 # each retry asks for more memory and time
latency-wait: 60
keep-going: true

# squeue works on every cluster, also on one without accounting.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 5
seconds-between-status-checks: 5

# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition
