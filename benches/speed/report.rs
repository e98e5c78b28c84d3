//! Prints the figures as a Markdown table, a row at a time.

use std::time::Duration;

pub struct Report {
    missed: usize,
}

impl Report {
    pub fn begin() -> Self {
        println!("| Measure | Measured | Target | Met |\n|---|---|---|---|");
        Self { missed: 0 }
    }

    /// A figure that has no target.
    pub fn note(&self, measure: &str, figure: &str) {
        println!("| {measure} | {figure} | | |");
    }

    pub fn judge(&mut self, measure: &str, figure: &str, target: &str, met: bool) {
        self.missed += usize::from(!met);
        println!("| {measure} | {figure} | {target} | {} |", if met { "yes" } else { "**no**" });
    }

    pub fn time_under(&mut self, measure: &str, time: Duration, limit: Duration) {
        self.judge(measure, &format!("{time:.2?}"), &format!("under {limit:?}"), time < limit);
    }

    pub fn memory_under(&mut self, measure: &str, mebibytes: f64, limit: f64) {
        let (figure, target) = (format!("{mebibytes:.1} MiB"), format!("under {limit} MiB"));
        self.judge(measure, &figure, &target, mebibytes < limit);
    }

    pub fn end(self) {
        println!("\nTargets missed: {}", self.missed);
    }
}

/// The smallest of `times` that at least `percent` of them do not exceed.
pub fn percentile(times: &mut [Duration], percent: usize) -> Duration {
    times.sort_unstable();
    times[(times.len() * percent).div_ceil(100) - 1]
}
