//! A calendar app makes the links in an event clickable, so those that an untrusted step writes
//! are broken there as they are in a reply.

use crate::{
    base::RunKind,
    channels::AllowedLinks,
    connectors::calendar::{Edit, NewEvent},
    engine::tool::Call,
};

pub fn in_new(call: &Call<'_>, new: &NewEvent) -> NewEvent {
    let mut new = new.clone();
    defang(call, [&mut new.title, &mut new.location, &mut new.notes]);
    new
}

pub fn in_edit(call: &Call<'_>, edit: &Edit) -> Edit {
    let mut edit = edit.clone();
    defang(call, [&mut edit.title, &mut edit.location, &mut edit.notes].into_iter().flatten());
    edit
}

fn defang<'a>(call: &Call<'_>, texts: impl IntoIterator<Item = &'a mut String>) {
    // What the person has approved is stored as it is.
    if call.trust.is_untrusted() && call.work.run.kind != RunKind::Approval {
        let allowed = call.work.allowing(AllowedLinks::default());
        texts.into_iter().for_each(|text| *text = harmless(text, &allowed));
    }
}

fn harmless(text: &str, allowed: &AllowedLinks) -> String {
    // Google reads notes as HTML, in which `&#46;` spells a dot and `evil.<b>com` is one word.
    let text =
        text.replace("&#", "& #").replace("&period", "& period").replace("&colon", "& colon");
    allowed.break_others(&text.replace('<', "< "))
}
