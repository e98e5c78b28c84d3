//! A flag for every setting, made from the list of settings: `PUBLIC_URL` is `--public-url`.

use clap::{Arg, ArgMatches, Args, Command, Error, FromArgMatches};

use crate::base::config::Config;

pub struct SettingFlags(pub Vec<(&'static str, String)>);

impl Args for SettingFlags {
    fn augment_args(command: Command) -> Command {
        let mut names = Config::names();
        names.sort_unstable();
        command.args(names.into_iter().map(|name| {
            // clap keeps only static names, and these last as long as the process anyway.
            let flag: &str = name.to_lowercase().replace('_', "-").leak();
            let heading = "Settings (see docs/operating/settings.md; an empty value unsets one)";
            Arg::new(name).long(flag).value_name("VALUE").help_heading(heading)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SettingFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let given = |name| Some((name, matches.get_one::<String>(name)?.clone()));
        Ok(Self(Config::names().into_iter().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}
