//! Restricts this process, and all that it starts, with Landlock. That also bars it from the memory
//! and the environment of every process outside.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use caps::{CapSet, Capability};
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetStatus, Scope, path_beneath_rules,
};
use nix::libc;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::confinement::Confinement;

/// The newest that has been tried. An older kernel applies as much of it as it knows.
const WANTED: ABI = ABI::V9;
/// Set in the number of a system call that is made through x86-64's second interface.
#[cfg(target_arch = "x86_64")]
const X32: i64 = 0x4000_0000;

pub fn is_available() -> bool {
    governs(AccessFs::ReadFile)
}

fn governs(access: AccessFs) -> bool {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    strict.handle_access(access).and_then(Ruleset::create).is_ok()
}

pub fn restrict(confinement: &Confinement) -> Result<()> {
    // No socket from outside is allowed: the private Postgres asks for no password, and Docker or
    // the session bus would start an unrestricted process.
    let usual = AccessFs::from_all(WANTED) & !AccessFs::ResolveUnix;
    let allowed = all_but(&confinement.hide).into_iter().chain([confinement.own.clone()]);
    let status = Ruleset::default()
        .handle_access(AccessFs::from_all(WANTED))?
        .scope(Scope::from_all(WANTED))?
        .create()?
        .add_rules(path_beneath_rules(["/"], AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(allowed, usual))?
        .restrict_self()?;
    ensure!(status.ruleset != RulesetStatus::NotEnforced, "this kernel has no Landlock");
    ensure!(status.no_new_privs, "a program could regain its privileges");
    if confinement.no_unix_sockets || !governs(AccessFs::ResolveUnix) {
        forbid_unix_sockets()?;
    }
    drop_capabilities()
}

/// Landlock can only allow. So this lists whatever stands beside the way to a hidden path.
fn all_but(hidden: &[PathBuf]) -> Vec<PathBuf> {
    let is_hidden = |path: &Path| hidden.iter().any(|it| path.starts_with(it));
    let on_the_way: BTreeSet<_> = hidden.iter().flat_map(|it| it.ancestors().skip(1)).collect();
    let entries = on_the_way.iter().flat_map(fs::read_dir).flatten().flatten();
    // A rule on a symbolic link would apply to its target, which may be hidden.
    let real = entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()));
    real.map(|entry| entry.path())
        .filter(|path| !is_hidden(path) && !on_the_way.contains(path.as_path()))
        .collect()
}

/// Pairs of sockets, which programs use as pipes, still work.
fn forbid_unix_sockets() -> Result<()> {
    let family = libc::AF_UNIX.try_into()?;
    let is_unix = SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, family)?;
    // io_uring can make a socket without that call.
    let calls = [
        (libc::SYS_socket, vec![SeccompRule::new(vec![is_unix])?]),
        (libc::SYS_io_uring_setup, Vec::new()),
    ];
    #[cfg(target_arch = "x86_64")]
    let calls = calls.into_iter().flat_map(|(call, when)| [(call | X32, vec![]), (call, when)]);
    let refuse = SeccompAction::Errno(libc::EACCES.try_into()?);
    let architecture = std::env::consts::ARCH.try_into()?;
    let filter =
        SeccompFilter::new(BTreeMap::from_iter(calls), SeccompAction::Allow, refuse, architecture)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}

/// Some of root's capabilities read another process's environment in spite of Landlock. Those that
/// only override a file's owner and mode do not, and root's programs count on them.
fn drop_capabilities() -> Result<()> {
    let harmless = [Capability::CAP_CHOWN, Capability::CAP_DAC_OVERRIDE, Capability::CAP_FOWNER];
    for set in [CapSet::Effective, CapSet::Inheritable, CapSet::Permitted] {
        let mut held = caps::read(None, set)?;
        held.retain(|capability| harmless.contains(capability));
        caps::set(None, set, &held)?;
    }
    Ok(())
}
