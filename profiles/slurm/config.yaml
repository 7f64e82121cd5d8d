# snakemake --profile profiles/slurm
# Needs vuma's `slurm` extra. The settings in profiles/default apply too.
executor: slurm
jobs: 100
cores: 2 # the most that one Slurm job asks for
local-cores: 2 # for the trivial jobs that run where you start Snakemake
retries: 2 # each retry asks for more memory
latency-wait: 60
keep-going: true

# Short jobs share a Slurm job, this many at a time.
group-components:
  environments: 4
  limiting_cases: 10
  models: 10
  number_rules: 10
  participants: 4
  sparse: 4

# squeue works on every cluster, also on one without accounting.
slurm-status-command: squeue
slurm-no-account: true # remove this line if you name an account below
slurm-init-seconds-before-status-checks: 5
seconds-between-status-checks: 5

# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition
