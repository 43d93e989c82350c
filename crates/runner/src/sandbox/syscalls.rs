//! Blocks the system calls that would lead out of the namespaces, or around the limits.

use std::collections::BTreeMap;

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

const BLOCKED_CALLS: &[i64] = &[
    // With namespaces of its own a bot could mount memory without limit. A filter cannot read clone3's flags.
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_clone3,
    // These make memory that belongs to no process and to no folder.
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
    libc::SYS_shmget,
    libc::SYS_msgget,
    libc::SYS_semget,
    // The session's keyring is the runner's.
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
    // These expose much of the kernel, and no bot needs them.
    libc::SYS_bpf,
    libc::SYS_io_uring_setup,
    libc::SYS_perf_event_open,
    libc::SYS_ptrace,
    libc::SYS_syslog,
    libc::SYS_userfaultfd,
];
/// A bot may open sockets of these families. Some others, such as a virtual machine's, reach past a network namespace.
const SOCKET_FAMILIES: [i32; 4] = [libc::AF_UNIX, libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK];
/// On x86-64 each call has a second number, with this bit.
const X32_BIT: i64 = if cfg!(target_arch = "x86_64") { 0x4000_0000 } else { 0 };

/// Makes the blocked calls fail in this process and all that it starts. They fail as on a kernel that lacks them, which
/// libraries know how to do without.
pub(super) fn install_filter() -> anyhow::Result<()> {
    let first_argument =
        |test, value: i32| SeccompCondition::new(0, SeccompCmpArgLen::Dword, test, value as u64);
    let new_user_namespace =
        first_argument(SeccompCmpOp::MaskedEq(libc::CLONE_NEWUSER as u64), libc::CLONE_NEWUSER)?;
    let other_family = SOCKET_FAMILIES.iter().map(|&family| first_argument(SeccompCmpOp::Ne, family));
    let mut rules: BTreeMap<_, _> = BLOCKED_CALLS.iter().map(|&call| (call, Vec::new())).collect();
    rules.insert(libc::SYS_clone, vec![SeccompRule::new(vec![new_user_namespace])?]);
    rules.insert(libc::SYS_socket, vec![SeccompRule::new(other_family.collect::<Result<_, _>>()?)?]);
    rules.extend(rules.clone().into_iter().map(|(call, rule)| (call | X32_BIT, rule)));

    let not_implemented = SeccompAction::Errno(libc::ENOSYS as u32);
    let filter =
        SeccompFilter::new(rules, SeccompAction::Allow, not_implemented, std::env::consts::ARCH.try_into()?)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}
