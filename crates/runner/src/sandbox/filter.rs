//! The system calls that would lead out of the namespaces, or round the limits.

use std::collections::BTreeMap;

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

const ABSENT: &[i64] = &[
    // With namespaces of its own a bot could mount memory without limit. A filter cannot read clone3's flags.
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_clone3,
    // Memory that belongs to no process and to no folder.
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
    libc::SYS_shmget,
    libc::SYS_msgget,
    libc::SYS_semget,
    // The session's keyring is the referee's.
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
    // Wide doors into the kernel, which no bot needs.
    libc::SYS_bpf,
    libc::SYS_io_uring_setup,
    libc::SYS_perf_event_open,
    libc::SYS_ptrace,
    libc::SYS_syslog,
    libc::SYS_userfaultfd,
];
/// Some others, such as a virtual machine's, reach past a network namespace.
const SOCKET_FAMILIES: [i32; 4] = [libc::AF_UNIX, libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK];
/// On x86-64 each call has a second number, with this bit.
const X32: i64 = if cfg!(target_arch = "x86_64") { 0x4000_0000 } else { 0 };

/// They fail as on a kernel that lacks them, which libraries know how to do without.
pub(super) fn apply() -> anyhow::Result<()> {
    let first = |test, value: i32| SeccompCondition::new(0, SeccompCmpArgLen::Dword, test, value as u64);
    let new_user = first(SeccompCmpOp::MaskedEq(libc::CLONE_NEWUSER as u64), libc::CLONE_NEWUSER)?;
    let other_family = SOCKET_FAMILIES.iter().map(|&family| first(SeccompCmpOp::Ne, family));
    let mut rules: BTreeMap<_, _> = ABSENT.iter().map(|&call| (call, Vec::new())).collect();
    rules.insert(libc::SYS_clone, vec![SeccompRule::new(vec![new_user])?]);
    rules.insert(libc::SYS_socket, vec![SeccompRule::new(other_family.collect::<Result<_, _>>()?)?]);
    rules.extend(rules.clone().into_iter().map(|(call, rule)| (call | X32, rule)));

    let absent = SeccompAction::Errno(libc::ENOSYS as u32);
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, absent, std::env::consts::ARCH.try_into()?)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}
