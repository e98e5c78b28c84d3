//! schemathesis, given the OpenAPI document, against this test's own service.

use tokio::process::Command;

use super::*;

const CHECKS: &str = "not_a_server_error,status_code_conformance,content_type_conformance,\
                      response_headers_conformance,response_schema_conformance";

/// Ids that exist, so that it gets past 404. Erasing would take them away from the rest.
fn configuration(run: &str) -> String {
    format!(
        r#"[parameters]
        "query.wait" = 0
        [[operations]]
        include-path-regex = "/runs/"
        parameters = {{ "path.id" = "{run}" }}
        [[operations]]
        include-operation-id = "erase_person"
        parameters = {{ "path.id" = 2 }}
        [[operations]]
        include-path-regex = "/(people|threads|messages|reminders|items)/"
        exclude-operation-id = "erase_person"
        parameters = {{ "path.id" = 1 }}"#
    )
}

#[tokio::test]
async fn schemathesis_finds_no_server_error_and_no_reply_outside_the_schema() {
    let world = after_errands(World::start().await).await;
    let api = Api(&world);
    api.ok("POST /people", json!({"address": crate::support::BOB})).await;
    let settings = configuration(&api.first("/runs").await);
    std::fs::write(world.directory.path().join("schemathesis.toml"), settings).unwrap();

    let output = Command::new("schemathesis")
        .args(["run", &world.url("/admin/api/openapi.json"), "--checks", CHECKS])
        .args(["--header", &format!("Authorization: Bearer {ADMIN_TOKEN}")])
        .args(["--phases", "examples,coverage,fuzzing", "--seed", "1", "--max-examples", "10"])
        .args(["--generation-database", "none", "--generation-with-security-parameters", "false"])
        .args(["--suppress-health-check", "all", "--request-timeout", "60", "--no-color"])
        .current_dir(world.directory.path())
        .env("NO_PROXY", "127.0.0.1")
        .kill_on_drop(true)
        .output()
        .await
        .expect("schemathesis is missing: use scripts/test");
    let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{report}");
    let kinds = world.count("select count(distinct action) from audit").await;
    assert!(kinds >= 10, "only {kinds} kinds of change got through:\n{report}");
}
