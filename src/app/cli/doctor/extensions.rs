//! What the operator has added: MCP servers, skills and agents.

use std::time::Duration;

use futures::future::join_all;

use super::finding::{Finding, Subject};
use crate::{
    app::features::all_features,
    base::config::Config,
    connectors::{
        mcp::{Server, Servers, State},
        provider::callback_path,
    },
    engine::{
        agent,
        library::{Library, Loaded},
    },
    features::skills::Skill,
};

const SKILLS: Subject = Subject("skills");
const AGENTS: Subject = Subject("agents");
const MCP: Subject = Subject("mcp");
/// `npx` may have to download a server first.
const MCP_PATIENCE: Duration = Duration::from_secs(60);

pub async fn mcp(config: &Config) -> Vec<Finding> {
    if config.mcp_config.is_none() {
        return vec![MCP.off("MCP_CONFIG adds servers")];
    }
    let servers = match Servers::configured(config) {
        Ok(servers) => servers,
        Err(error) => return vec![MCP.failed(error, "Correct the file that MCP_CONFIG names.")],
    };
    let findings = join_all(servers.all().iter().map(|server| mcp_server(config, server))).await;
    servers.shutdown().await;
    findings
}

async fn mcp_server(config: &Config, server: &Server) -> Finding {
    let name = &server.name;
    let status = server.wait_for(MCP_PATIENCE, |status| status.state != State::Connecting).await;
    if status.state == State::Connected {
        return MCP.passed(format!("{name} offers {} tools", status.tools.len()));
    }
    if let (State::NeedsSignIn, Some(sign_in)) = (status.state, &server.sign_in) {
        let callback = config.link(config.bind, &callback_path(&sign_in.key));
        return match sign_in.check().await {
            Ok(()) => MCP.passed(format!("{name} lets each person sign in, through {callback}")),
            Err(error) => MCP.failed(
                format!("{name} asks for a sign-in, but {error}"),
                format!(
                    "Give its entry an Authorization header, or an oauth client whose redirect \
                     URI is {callback}. A private address needs ALLOW_PRIVATE_HOSTS=true."
                ),
            ),
        };
    }
    let fault = status.last_error.map_or("it did not answer".into(), |fault| fault.to_string());
    MCP.failed(format!("{name}: {fault}"), "Correct its entry in MCP_CONFIG, or start the server.")
}

pub fn files(config: &Config) -> Vec<Finding> {
    let abilities = all_features().abilities;
    let library = Library::load(config, &abilities.primaries, |file, files| {
        agent::check_file(&abilities, file, files)
    });
    let (library, skills) = match library.and_then(|it| Ok((it, Skill::load(config)?))) {
        Ok(loaded) => loaded,
        Err(error) => return vec![Subject("files").failed(error, "Make that directory readable.")],
    };
    let skills = findings(SKILLS, &skills, |skill| &skill.name);
    skills.chain(findings(AGENTS, &library.agents, |agent| &agent.name)).collect()
}

fn findings<T>(
    subject: Subject,
    files: &Loaded<T>,
    name: fn(&T) -> &str,
) -> impl Iterator<Item = Finding> {
    let names: Vec<_> = files.loaded.iter().map(name).collect();
    let loaded = (!names.is_empty()).then(|| subject.passed(names.join(", ")));
    let broken =
        files.broken.iter().map(move |it| subject.failed(it, "Correct or remove the file."));
    loaded.into_iter().chain(broken)
}
