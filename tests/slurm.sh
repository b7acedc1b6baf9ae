#!/usr/bin/env bash
# Runs a command beside a one-node Slurm on loopback, and then stops it: tests/slurm.sh COMMAND...
# It needs root, and Debian's slurm-wlm and munge. All of its state is in a temporary folder.
set -euo pipefail
PATH=$PATH:/usr/sbin
# Snakemake clears SLURM_CONF in its jobs, so the settings go in a private view of /etc/slurm.
[ -n "${PRIVATE_MOUNTS:-}" ] || PRIVATE_MOUNTS=1 exec unshare --mount "$0" "$@"
state=$(mktemp -d)
chmod 755 "$state"
mount --bind "$state" /etc/slurm

stop() {
  scancel --me 2>/dev/null || true
  kill $(jobs -p) 2>/dev/null || true
  wait
  rm -rf "$state"
}
trap stop EXIT

cat >/etc/slurm/slurm.conf <<END
ClusterName=chessatlas
SlurmctldHost=$(hostname -s)(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MinJobAge=3600
MailProg=/bin/true
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=16000
PartitionName=main Nodes=localhost Default=YES State=UP
END

mungekey --create --keyfile "$state/munge.key"
munged --foreground --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
  --pid-file "$state/munged.pid" --seed-file "$state/munged.seed" 2>"$state/munged.log" &
until [ -S "$state/munge.socket" ]; do sleep 0.1; done
slurmctld -D >"$state/slurmctld.log" 2>&1 &
slurmd -D -N localhost >"$state/slurmd.log" 2>&1 &
for _ in $(seq 60); do
  [ "$(sinfo -h -o %T 2>/dev/null)" = idle ] && break
  sleep 0.5
done
[ "$(sinfo -h -o %T)" = idle ] || { tail "$state"/*.log >&2; exit 1; }

"$@"
