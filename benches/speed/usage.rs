//! What processes use, as Linux reports it.

use std::{fs, time::Duration};

use anyhow::{Context, Result};

/// `/proc` counts time in these, whatever the kernel's own tick.
const TICK: Duration = Duration::from_millis(10);

/// User and system time, with that of the children which have ended.
pub fn cpu(pid: u32) -> Result<Duration> {
    let ticks =
        stat(pid)?.iter().skip(11).take(4).map(|it| it.parse::<u32>()).sum::<Result<u32, _>>()?;
    Ok(TICK * ticks)
}

/// Of a process and its children, such as all of Postgres.
pub fn family_cpu(pid: u32) -> Result<Duration> {
    Ok(family(pid)?.into_iter().filter_map(|pid| cpu(pid).ok()).sum())
}

pub fn resident_mebibytes(pid: u32) -> Result<f64> {
    mebibytes(pid, "status", "VmRSS:")
}

pub fn peak_mebibytes(pid: u32) -> Result<f64> {
    mebibytes(pid, "status", "VmHWM:")
}

/// Memory that the family shares is counted once.
pub fn family_mebibytes(pid: u32) -> Result<f64> {
    Ok(family(pid)?.into_iter().filter_map(|pid| mebibytes(pid, "smaps_rollup", "Pss:").ok()).sum())
}

fn mebibytes(pid: u32, file: &str, label: &str) -> Result<f64> {
    let text = fs::read_to_string(format!("/proc/{pid}/{file}"))?;
    let line = text.lines().find_map(|line| line.strip_prefix(label)).context("no such figure")?;
    Ok(line.trim().trim_end_matches(" kB").parse::<f64>()? / 1024.0)
}

fn family(parent: u32) -> Result<Vec<u32>> {
    let all = fs::read_dir("/proc")?.filter_map(|it| it.ok()?.file_name().to_str()?.parse().ok());
    let is_child = |pid: u32| stat(pid).is_ok_and(|fields| fields[1] == parent.to_string());
    Ok(all.filter(|&pid| pid == parent || is_child(pid)).collect())
}

/// The fields after the process's name, which may itself hold spaces.
fn stat(pid: u32) -> Result<Vec<String>> {
    let text = fs::read_to_string(format!("/proc/{pid}/stat"))?;
    let (_, fields) = text.rsplit_once(") ").context("an unreadable stat file")?;
    Ok(fields.split(' ').map(str::to_owned).collect())
}
