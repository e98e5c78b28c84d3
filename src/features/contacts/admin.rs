//! Who has named whom as a contact, and whether the other has agreed.

use axum::{
    Json,
    extract::{Path, Query, State},
};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{actions, invitations::LIFETIME};
use crate::{
    features::address_book,
    http::{
        Shared,
        admin::{
            ApiResult, Done, Endpoint, Listed, Operator, Page, Paging, Problem, Snapshot, endpoints,
        },
    },
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_contacts, remove_contact]
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ContactFilter {
    /// On either side.
    person: Option<i64>,
}

#[derive(Serialize, ToSchema)]
struct NamedContact {
    /// Who has named the contact.
    person_id: i64,
    person_name: Option<String>,
    /// What they call the contact.
    name: String,
    relation: Option<String>,
    address: String,
    /// Null if the address is nobody's here.
    contact_id: Option<i64>,
    contact_name: Option<String>,
    /// Whether each has named the other.
    agreed: bool,
    /// When the contact was invited, if they can still accept.
    invited_at: Option<DateTime<Utc>>,
}

/// List contacts and pending invitations
///
/// Two people who have agreed have a row each.
#[utoipa::path(get, path = "/contacts", tag = "People", params(ContactFilter, Paging),
    responses((status = 200, description = "By person and name", body = Page<NamedContact>)))]
async fn list_contacts(
    State(services): State<Shared>,
    Query(filter): Query<ContactFilter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<NamedContact> {
    let window = paging.window::<(i64, String)>()?;
    let (after_person, after_name) = window.after.unzip();
    let named = sqlx::query_as!(
        NamedContact,
        r#"select contact.person_id, person_label(contact.person_id) as person_name, contact.name,
                  relation, contact.address, other.id as "contact_id?",
                  person_label(other.id) as contact_name, agreed as "agreed!",
                  (select created_at from invitations
                   where person_id = other.id and inviter_id = contact.person_id and is_open
                     and created_at > $2 and not agreed) as "invited_at?"
           from contacts contact, lateral (
               select min(person_id) as id from addresses where address = any(array[contact.address,
                   'whatsapp:' || contact.address, replace(contact.address, 'whatsapp:', '')])) other,
               lateral (select exists(select from contact_names
                   where person_id = other.id and other_id = contact.person_id) as agreed) consent
           where ($1::bigint is null or $1 in (contact.person_id, other.id))
             and ($3::bigint is null or (contact.person_id, contact.name) > ($3, $4::text))
           order by contact.person_id, contact.name limit $5"#,
        filter.person,
        services.clock.now() - LIFETIME,
        after_person,
        after_name,
        window.limit,
    );
    Ok(paging.page(named.fetch_all(&mut *tx).await?, |it| (it.person_id, it.name.clone())))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ContactName {
    /// Exactly as it is listed.
    #[schema(example = "Sam")]
    name: String,
}

/// Remove one of a person's contacts
///
/// Unless they have the contact under another name too, this withdraws their invitation or their
/// consent. Reminders between the two then end, and the person leaves the lists that they share.
#[utoipa::path(post, path = "/people/{id}/contacts/remove", tag = "People",
    request_body = ContactName, responses((status = 200, description = "Removed", body = Done)))]
async fn remove_contact(
    operator: Operator,
    Path(id): Path<i64>,
    Json(wanted): Json<ContactName>,
) -> ApiResult<Json<Done>> {
    let mut change = operator.change(id).await?;
    let theirs = address_book::of(&mut change.tx, change.person.id).await?;
    let contact = theirs.iter().find(|it| it.name == wanted.name).ok_or_else(Problem::not_found)?;
    let receipt = actions::remove_found(&mut change.scope(), contact).await?;
    change.commit("contact.remove", &receipt.body).await?;
    Ok(Json(Done { receipt: receipt.body.into() }))
}
